package dev.dovetail.engine.internal.loop;

import java.util.function.LongSupplier;

/** A rank's monotonic clock. A reading is costly, so the loop takes one for each cycle. */
public final class LoopClock {
  private final LongSupplier source;
  private long cycleBeganAt;

  public LoopClock(LongSupplier source) {
    this.source = source;
    this.cycleBeganAt = source.getAsLong();
  }

  /** Returns a fresh reading. Any thread may call it. */
  public long read() {
    return source.getAsLong();
  }

  /** In the loop: returns when the present cycle began. */
  public long now() {
    return cycleBeganAt;
  }

  public void beginCycle() {
    cycleBeganAt = source.getAsLong();
  }
}
