package dev.dovetail.profile.internal.trace;

/**
 * One span of a rank's trace.
 *
 * @param category an operation's kind, {@link #GC}, {@link #SPILL} or {@link #PAUSED}
 * @param start an instant on the rank's own clock
 * @param waitingNanos the last part of the span, after the finish call
 * @param lastPeer the peer whose data came last, or -1
 */
public record TraceEvent(
    String category,
    String name,
    long start,
    long nanos,
    long waitingNanos,
    int lastPeer,
    long sentBytes,
    boolean failed) {
  public static final String GC = "gc";
  public static final String SPILL = "spill";
  public static final String PAUSED = "paused";

  public boolean isOperation() {
    return !category.equals(GC) && !category.equals(SPILL) && !category.equals(PAUSED);
  }
}
