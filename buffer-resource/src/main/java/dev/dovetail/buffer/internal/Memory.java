package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Statistics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's budget, pool and spill files. It outlives engine resets. Any thread may call it.
 *
 * <p>Bytes are first charged as credit, then taken as a {@link Block} or credited back.
 */
public final class Memory implements AutoCloseable {
  final Ledger ledger = new Ledger();
  final Admission admission = new Admission(ledger);
  final Callbacks callbacks = new Callbacks();
  final Platform platform;
  final Meters meters;
  final Spiller spiller;
  final BlockingCharger charger;
  final Allocator allocator;
  private final Segments segments;
  private final Compactor compactor;
  private final SpillStore store;
  private final List<Registration> gauges;
  volatile long defaultTimeoutNanos = TimeUnit.MINUTES.toNanos(10);

  public Memory(Statistics statistics, Platform platform, long limitBytes) {
    requireBudget(limitBytes, 0);
    this.platform = platform;
    ledger.limit = limitBytes;
    meters = new Meters(Objects.requireNonNull(statistics, "statistics"));
    spiller = new Spiller(ledger, admission, platform);
    charger = new BlockingCharger(ledger, admission, spiller, platform, meters, callbacks);
    allocator = new Allocator(new ReadOnlyCopies(this), ledger, admission, spiller, meters);
    segments = new Segments(platform);
    compactor = new Compactor(segments, spiller::execute, meters.compacted);
    store = new SpillStore(ledger, platform, meters, segments, compactor);
    gauges = meters.watch(this::usage, allocator::pooledBytes, segments::bytesOnDisk);
  }

  /** Removes the spill files that dead processes left in a folder, if there is such a folder. */
  public static void sweep(Path spillDirectory) {
    LocalDisk.sweep(spillDirectory);
  }

  /** What a block of this size is charged. Part of the wire format. */
  public static long footprint(int size) {
    return SizeClass.bytes(SizeClass.of(size));
  }

  /**
   * Sets the budget, which may be less than is held. Only the first call touches the disk on the
   * calling thread, to make and sweep the folder.
   */
  public void configure(
      long limitBytes, long floorBytes, Path spillDirectory, Duration defaultTimeout) {
    requireBudget(limitBytes, floorBytes);
    segments.use(spillDirectory);
    defaultTimeoutNanos = TimeUnit.NANOSECONDS.convert(defaultTimeout);
    Runnable wakeUps;
    synchronized (ledger) {
      ledger.limit = limitBytes;
      ledger.floor = floorBytes;
      wakeUps = admission.serve(true);
    }
    allocator.trim();
    wakeUps.run();
  }

  /** Divides the limit on live buffers, whose handles take heap, among the ranks of a JVM. */
  public void shareHeap(int ranksInJvm) {
    limitBuffers(JvmLimits.maxBuffers() / ranksInJvm);
  }

  /** Sets how many live buffers start {@link Trigger#BUFFER_COUNT} spilling. */
  public void limitBuffers(long count) {
    synchronized (ledger) {
      ledger.maxBuffers = Math.max(1, count);
    }
    allocator.trim();
  }

  /** Sets the size at which the smallest spill file is full. Compaction's threshold follows it. */
  public void sizeSpillFiles(long smallestFullBytes) {
    segments.sizeFiles(smallestFullBytes);
  }

  public Statistics statistics() {
    return meters.statistics();
  }

  public long limit() {
    synchronized (ledger) {
      return ledger.limit;
    }
  }

  public MemoryUsage usage() {
    synchronized (ledger) {
      return new MemoryUsage(
          ledger.limit,
          ledger.used,
          ledger.credit + ledger.reserved,
          ledger.peak,
          meters.spilledBytes.get(),
          ledger.used + ledger.reserved);
    }
  }

  /** Charges credit if it fits now. If not, spilling starts and {@link #onAvailable} follows. */
  public boolean tryCharge(Tier tier, long bytes) {
    requireSize(bytes);
    synchronized (ledger) {
      if (admission.admits(tier, bytes, null)) {
        admission.grant(tier, bytes, null);
        return true;
      }
      admission.refuse(tier, bytes);
    }
    spiller.spillUnlessStalled();
    return false;
  }

  /**
   * Waits for credit. Throws {@code MemoryException} on timeout, or at once if it cannot fit.
   *
   * @param check runs on the waiting thread, outside any lock, before it first sleeps and each time
   *     it wakes unserved, which is at least every 10 ms. What it throws ends the wait, with
   *     nothing charged. A call that need not wait does not run it.
   */
  public void charge(Tier tier, long bytes, long timeoutNanos, Runnable check)
      throws InterruptedException {
    requireSize(bytes);
    charger.charge(tier, bytes, null, false, timeoutNanos, check);
  }

  /** Waits for a block in the user tier. {@code check} is as for {@link #charge}. */
  public Block allocate(int size, @Nullable Account account, long timeoutNanos, Runnable check)
      throws InterruptedException {
    Block block = allocator.tryPooled(size, account);
    if (block != null) {
      return block;
    }
    charger.charge(Tier.USER, footprint(size), account, false, timeoutNanos, check);
    return takeOrCredit(size, account);
  }

  /** Gives credit back. */
  public void credit(long bytes) {
    credit(bytes, null);
  }

  void credit(long bytes, @Nullable Account account) {
    if (bytes == 0) {
      return;
    }
    Runnable wakeUps;
    synchronized (ledger) {
      ledger.returnCredit(bytes, account);
      wakeUps = admission.freed();
    }
    wakeUps.run();
  }

  /** Forgets the refused tries, so that nothing more is spilled for them. */
  public void clearDemand() {
    synchronized (ledger) {
      admission.clearDemand();
    }
  }

  /** Sets what runs, once after each refused try, on whichever thread next frees memory. */
  public void onAvailable(Runnable listener) {
    synchronized (ledger) {
      admission.onAvailable = listener;
    }
  }

  /** Spends {@code footprint(size) + extraBytes} of credit, which stays the caller's on failure. */
  public Block take(int size, int extraBytes) {
    return allocator.take(size, extraBytes);
  }

  /** Moves credit onto a block, to be freed with it. */
  public void attach(Block block, int extraBytes) {
    allocator.attach(block, extraBytes);
  }

  /** Higher priorities are asked first, and equal ones in the order they were added. */
  public Registration addSource(SpillSource source, int priority) {
    return spiller.add(source, priority);
  }

  /** Starts a spill pass if demand is unmet. */
  public void spillIfNeeded() {
    spiller.spillIfNeeded();
  }

  public void runOnSpillThread(Runnable task) {
    spiller.execute(task);
  }

  /**
   * Sets who is told of whatever an engine's source throws, just before the waiters fail with it.
   */
  public void onSpillFailure(Consumer<Throwable> listener) {
    spiller.onFailure(listener);
  }

  /** Sets who is told, on the waiting thread, of each piece of a wait for memory. */
  public void onBlocked(LongConsumer listener) {
    meters.onBlocked = listener;
  }

  /** Makes every wait, now and until {@link #resumeWaiters}, throw {@code cause}. */
  public void failWaiters(RuntimeException cause) {
    charger.fail(cause);
  }

  public void resumeWaiters() {
    charger.resume();
  }

  /** Time that threads have waited for memory, added up over the threads. */
  public long blockedNanos() {
    return meters.blockedNanos.get();
  }

  /** The longest of the waits for memory that last now, or 0. */
  public long longestWaitNanos() {
    return charger.longestWaitNanos();
  }

  /** Time that threads have waited for memory or for a chunk to be read back. */
  public long stalledNanos() {
    return blockedNanos() + meters.reloadNanos.get();
  }

  /** Time spent writing and reading spill files, and in users' spillables. */
  public long spillNanos() {
    return meters.spillNanos.get();
  }

  public SpillStore store() {
    return store;
  }

  /** Fails waiters, ends the spill thread and frees pool and files. Live blocks stay valid. */
  @Override
  public void close() {
    synchronized (ledger) {
      if (ledger.closed) {
        return;
      }
      ledger.closed = true;
    }
    charger.fail(BlockingCharger.closed());
    compactor.stop();
    if (platform.spillExecutor() instanceof SpillThread thread) {
      thread.close();
    }
    segments.close();
    allocator.trim();
    gauges.forEach(Registration::close);
  }

  /** Spends {@code footprint(size)} of credit, which is given back on failure. */
  Block takeOrCredit(int size, @Nullable Account account) {
    try {
      Block block = take(size, 0);
      block.account = account;
      return block;
    } catch (RuntimeException | Error e) {
      credit(footprint(size), account);
      throw e;
    }
  }

  static void requireSize(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("a size cannot be negative: " + bytes);
    }
  }

  private static void requireBudget(long limitBytes, long floorBytes) {
    if (limitBytes <= 0) {
      throw new IllegalArgumentException("the memory limit must be positive, not " + limitBytes);
    }
    if (floorBytes < 0 || floorBytes > limitBytes / 4) {
      throw new IllegalArgumentException(
          "a memory limit of "
              + limitBytes
              + " bytes is too small for chunks of "
              + floorBytes
              + " bytes: it must be at least "
              + 4 * floorBytes);
    }
  }
}
