package dev.dovetail.engine.internal.telemetry.host;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Notices that the process has stood still, by a sleep of its own that lasts too long. Time in
 * which it only waited for a core, or for a collection, is left out. Its thread also runs the
 * analysis that the loop must not.
 */
public final class ProcessWatch implements AutoCloseable {
  /** Hears of each pause after it, on the watch's thread. */
  public interface Listener {
    void stopped(boolean byQuota, long start, long nanos);
  }

  private static final long BUSY_NANOS = 10_000_000;
  private static final long IDLE_NANOS = 250_000_000;

  /** The rank counts as idle this long after its last call. */
  private static final long IDLE_AFTER_NANOS = 10_000_000_000L;

  private static final long LEAST_PAUSE_NANOS = 15_000_000;

  private final LinuxProbe probe;
  private final GcWatch collections;
  private final LongSupplier lastCallAt;
  private final Listener listener;
  private final Runnable analysis;
  private final long busyNanos;
  private final Thread thread;
  private volatile boolean closed;

  /** Ranks that share a JVM share its pauses, so each looks less often. */
  public ProcessWatch(
      int rank,
      int ranksInJvm,
      LinuxProbe probe,
      GcWatch collections,
      LongSupplier lastCallAt,
      Listener listener,
      Runnable analysis) {
    this.probe = probe;
    this.collections = collections;
    this.lastCallAt = lastCallAt;
    this.listener = listener;
    this.analysis = analysis;
    this.busyNanos = Math.min(IDLE_NANOS, BUSY_NANOS * ranksInJvm);
    this.thread = new Thread(this::run, "dovetail-watch-" + rank);
    thread.setDaemon(true);
  }

  public void start() {
    thread.start();
  }

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
  }

  private void run() {
    if (collections.subscribe()) {
      probe.loadThreadClock();
    }
    long throttled = probe.throttledNanos();
    long runDelay = probe.runDelayNanos();
    for (long began = System.nanoTime(); !closed; ) {
      long interval = began - lastCallAt.getAsLong() < IDLE_AFTER_NANOS ? busyNanos : IDLE_NANOS;
      long collectedBefore = collections.totalNanos();
      LockSupport.parkNanos(interval);
      Thread.interrupted(); // an interrupt of this thread has no meaning
      long delayBefore = runDelay;
      runDelay = probe.runDelayNanos();
      long now = System.nanoTime();
      long late = now - began - interval;
      if (late > LEAST_PAUSE_NANOS) {
        long throttledBefore = throttled;
        throttled = probe.throttledNanos();
        boolean byQuota = throttled - throttledBefore > late / 2;
        long nanos =
            late
                - (collections.totalNanos() - collectedBefore)
                - (byQuota ? 0 : runDelay - delayBefore);
        if (nanos > Math.max(LEAST_PAUSE_NANOS, late / 2)) {
          // It began at some time during the sleep.
          listener.stopped(byQuota, began + interval / 2, nanos + interval / 2);
        }
      }
      collections.poll();
      analysis.run();
      began = System.nanoTime();
    }
  }
}
