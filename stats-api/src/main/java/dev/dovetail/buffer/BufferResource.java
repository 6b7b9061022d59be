package dev.dovetail.buffer;

import dev.dovetail.buffer.internal.provider.BufferProvider;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Statistics;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Hands out off-heap buffers within a budget. Any thread may call it, and the caller owns each
 * {@link Buffer} and {@link Reservation} that it returns.
 *
 * <p>Calls that wait are served in order and have other data spilled meanwhile. They throw {@link
 * MemoryException} when time runs out, or at once if the request could never fit. Calls that only
 * try never overtake a waiting one; when they fail, spilling starts so that a retry can succeed.
 * The resource of a query keeps that order within the query, and its {@link #usage} is the query's
 * own.
 */
public interface BufferResource extends AutoCloseable {
  /** A resource for use without an engine. Its default timeout is ten minutes. */
  static BufferResource create(Statistics statistics, long limitBytes) {
    return (BufferResource) BufferProvider.get().create(statistics, limitBytes);
  }

  /** What a buffer of this size costs: at least 256 bytes, else under a quarter more than size. */
  static long footprint(int size) {
    return BufferProvider.get().footprint(size);
  }

  /** Where this resource records. */
  Statistics statistics();

  /** Waits up to the default timeout for a buffer. Its contents are whatever its last user left. */
  Buffer allocate(int size) throws InterruptedException;

  /** Waits up to {@code timeout} for a buffer. */
  Buffer allocate(int size, Duration timeout) throws InterruptedException;

  /** A buffer, or null if there is no room now. */
  @Nullable Buffer tryAllocate(int size);

  /** Allocates a buffer and fills it with {@code bytes}. */
  Buffer copyOf(byte[] bytes) throws InterruptedException;

  /**
   * Takes over the remaining bytes of a direct buffer without copying them. They are charged, and
   * waited for, like an allocation.
   *
   * @param onRelease runs once, on the spill thread, when the memory is the caller's again. If this
   *     call throws, the memory was never taken and the callback does not run. What the callback
   *     throws is logged. An arena that holds the memory must stay open until it has run.
   * @throws IllegalArgumentException if the buffer is on the heap, or its arena is confined or
   *     closed, or is shared and Java is older than 25
   */
  Buffer wrap(ByteBuffer direct, Runnable onRelease) throws InterruptedException;

  /** Reserves all of {@code bytes}, or nothing and reports the {@link Reservation#shortfall}. */
  Reservation tryReserve(long bytes);

  /** Waits up to {@code timeout} to reserve {@code bytes}, holding none of them meanwhile. */
  Reservation reserve(long bytes, Duration timeout) throws InterruptedException;

  /**
   * Reserves at once, past the budget if need be; {@link Reservation#overbooked} says by how much.
   *
   * @throws MemoryException if the budget would be overbooked by more than its own size
   */
  Reservation overbook(long bytes);

  /** Waits, spilling, until {@code bytes} could be allocated. It reserves nothing. */
  void headroom(long bytes, Duration timeout) throws InterruptedException;

  /**
   * Offers data for spilling until the registration is closed. Higher priorities spill first; the
   * engine's received chunks have priority 0, and those that wait to be sent have -1.
   */
  Registration register(Spillable spillable, int priority);

  /** The ledger at this moment. */
  MemoryUsage usage();

  /**
   * Frees the pool of a stand-alone resource and fails its waiting calls. Open buffers stay valid.
   * Does nothing to an engine's resource, which closes with the engine.
   */
  @Override
  void close();
}
