package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.MemoryException;
import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.buffer.Reservation;
import dev.dovetail.buffer.Spillable;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Statistics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The public API over a {@link Memory}: everything here is charged to {@link Tier#USER}. */
public final class MemoryResource implements BufferResource {
  private final Memory memory;
  private final Ledger ledger;
  private final boolean ownsMemory;

  MemoryResource(Memory memory, boolean ownsMemory) {
    this.memory = memory;
    this.ledger = memory.ledger;
    this.ownsMemory = ownsMemory;
  }

  @Override
  public Statistics statistics() {
    return memory.statistics();
  }

  @Override
  public Buffer allocate(int size) throws InterruptedException {
    return allocate(size, BlockingCharger.NO_CHECK);
  }

  /** Like {@link #allocate(int)}, but what {@code check} throws ends the wait. */
  public Buffer allocate(int size, Runnable check) throws InterruptedException {
    return new BlockBuffer(memory.allocate(size, memory.defaultTimeoutNanos, check));
  }

  @Override
  public Buffer allocate(int size, Duration timeout) throws InterruptedException {
    return new BlockBuffer(memory.allocate(size, nanos(timeout), BlockingCharger.NO_CHECK));
  }

  @Override
  public @Nullable Buffer tryAllocate(int size) {
    Block block = memory.allocator.tryPooled(size);
    if (block != null) {
      return new BlockBuffer(block);
    }
    return tryCharge(Memory.footprint(size)) == 0
        ? new BlockBuffer(memory.takeOrCredit(size))
        : null;
  }

  @Override
  public Buffer copyOf(byte[] bytes) throws InterruptedException {
    Block block =
        memory.allocate(bytes.length, memory.defaultTimeoutNanos, BlockingCharger.NO_CHECK);
    block.buffer().put(0, bytes);
    return new BlockBuffer(block);
  }

  @Override
  public Buffer wrap(ByteBuffer direct, Runnable onRelease) throws InterruptedException {
    Objects.requireNonNull(onRelease, "onRelease");
    if (!direct.isDirect()) {
      throw new IllegalArgumentException(
          "only a direct buffer can be wrapped; copyOf takes heap bytes");
    }
    ByteBuffer slice = direct.slice();
    ForeignMemory.requireShareable(slice);
    long footprint = Memory.footprint(slice.capacity());
    memory.charge(Tier.USER, footprint, memory.defaultTimeoutNanos);
    try {
      return new BlockBuffer(
          memory.allocator.wrap(slice, () -> memory.callbacks.release(onRelease)));
    } catch (RuntimeException | Error e) {
      memory.credit(footprint);
      throw e;
    }
  }

  @Override
  public Reservation tryReserve(long bytes) {
    Memory.requireSize(bytes);
    long shortfall = tryCharge(bytes);
    return new LedgerReservation(memory, shortfall == 0 ? bytes : 0, shortfall, 0);
  }

  @Override
  public Reservation reserve(long bytes, Duration timeout) throws InterruptedException {
    memory.charge(Tier.USER, bytes, nanos(timeout));
    return new LedgerReservation(memory, bytes, 0, 0);
  }

  @Override
  public Reservation overbook(long bytes) {
    Memory.requireSize(bytes);
    long over;
    synchronized (ledger) {
      requireOpen();
      over = bytes == 0 ? 0 : excessOverRoom(bytes);
      if (over > ledger.limit) {
        throw new MemoryException(
            "cannot overbook by "
                + Ledger.format(over)
                + ", which is more than the budget itself: "
                + ledger.describeUsage(Tier.USER));
      }
      ledger.addCredit(bytes);
      if (over > 0) {
        recordTry(0);
      }
    }
    Reservation reservation = new LedgerReservation(memory, bytes, 0, over);
    if (over > 0) {
      memory.meters.overbooked.record(Math.min(over, bytes));
      memory.spiller.spillUnlessStalled();
    }
    return reservation;
  }

  @Override
  public void headroom(long bytes, Duration timeout) throws InterruptedException {
    Memory.requireSize(bytes);
    memory.charger.charge(Tier.USER, bytes, true, nanos(timeout), BlockingCharger.NO_CHECK);
  }

  @Override
  public Registration register(Spillable spillable, int priority) {
    Objects.requireNonNull(spillable, "spillable");
    LongSupplier clock = memory.platform.nanoClock();
    return memory.addSource(
        (wanted, trigger) -> {
          long start = clock.getAsLong();
          long freed = memory.callbacks.spill(spillable, wanted);
          memory.meters.userSpilled(trigger, freed, clock.getAsLong() - start);
          return freed;
        },
        priority);
  }

  @Override
  public MemoryUsage usage() {
    return memory.usage();
  }

  @Override
  public void close() {
    if (ownsMemory) {
      memory.close();
    }
  }

  /** Charges credit and returns 0, or returns the shortfall. */
  private long tryCharge(long bytes) {
    long shortfall;
    synchronized (ledger) {
      requireOpen();
      if (memory.admission.admits(Tier.USER, bytes)) {
        memory.admission.grant(Tier.USER, bytes);
        return 0;
      }
      if (bytes > ledger.ceiling(Tier.USER)) {
        return excessOverRoom(bytes);
      }
      shortfall = Math.max(1, excessOverRoom(bytes + memory.admission.queuedBytes(Tier.USER)));
      recordTry(bytes);
    }
    memory.spiller.spillUnlessStalled();
    return shortfall;
  }

  /** How far {@code bytes} exceed the room, without wrapping. */
  private long excessOverRoom(long bytes) {
    long room = ledger.room(Tier.USER);
    return room >= 0 ? Math.max(0, bytes - room) : Math.min(bytes, Long.MAX_VALUE + room) - room;
  }

  private void recordTry(long bytes) {
    memory.admission.userTryBytes = Math.max(memory.admission.userTryBytes, bytes);
  }

  private void requireOpen() {
    if (ledger.closed) {
      throw BlockingCharger.closed();
    }
  }

  private static long nanos(Duration timeout) {
    if (timeout.isNegative()) {
      throw new IllegalArgumentException("a timeout cannot be negative: " + timeout);
    }
    return TimeUnit.NANOSECONDS.convert(timeout);
  }
}
