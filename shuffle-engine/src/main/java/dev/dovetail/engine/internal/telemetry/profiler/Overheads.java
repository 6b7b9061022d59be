package dev.dovetail.engine.internal.telemetry.profiler;

import dev.dovetail.engine.internal.telemetry.host.PauseSource;
import dev.dovetail.profile.internal.trace.CallTotals;
import dev.dovetail.profile.internal.trace.CallTotals.Own;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * The rank's running totals of time lost outside any one operation. What each has gained is charged
 * to the next operation that ends, which is the one that it delayed. The progress loop calls it,
 * except for {@link #consumed}.
 */
final class Overheads {
  /** The JVM counts pauses in these. A call that ends sooner after the last has met no long one. */
  private static final long PAUSE_UNIT_NANOS = 1_000_000;

  /** Asking the JVM takes a native call for each collector, so short pauses wait this long. */
  private static final long GC_POLL_NANOS = 20_000_000;

  volatile PauseSource pauses = () -> 0;
  volatile LongSupplier stalls = () -> 0;

  private final LongSupplier spills;
  private final AtomicLong consumed = new AtomicLong();
  private long gcPolledAt;
  private long lastCallAt;
  private long gcCharged;
  private long spillCharged;
  private long stallCharged;
  private long consumedCharged;

  Overheads(LongSupplier spills, long now) {
    this.spills = spills;
    this.gcPolledAt = now;
    this.lastCallAt = now;
  }

  void consumed(long nanos) {
    consumed.addAndGet(nanos);
  }

  long newGcNanos(long now) {
    long sinceLastCall = now - lastCallAt;
    lastCallAt = now;
    if (sinceLastCall < PAUSE_UNIT_NANOS && now - gcPolledAt < GC_POLL_NANOS) {
      return 0;
    }
    gcPolledAt = now;
    long before = gcCharged;
    gcCharged = pauses.totalNanos();
    return Math.max(0, gcCharged - before);
  }

  void charge(CallTotals call) {
    long spill = spills.getAsLong();
    long stall = stalls.getAsLong();
    long consuming = consumed.get();
    call.set(Own.SPILL, spill - spillCharged);
    call.set(Own.STALL, Math.min(call.get(Own.CODE), stall - stallCharged));
    call.set(Own.CONSUME, consuming - consumedCharged);
    spillCharged = spill;
    stallCharged = stall;
    consumedCharged = consuming;
  }

  /** Discards the time that has not been charged yet. */
  void resetBaseline() {
    gcCharged = pauses.totalNanos();
    spillCharged = spills.getAsLong();
    stallCharged = stalls.getAsLong();
    consumedCharged = consumed.get();
  }
}
