package dev.dovetail.engine.internal.channel.link;

/**
 * How far a peer's monotonic clock is from this rank's, from the quickest recent round trip. The
 * peer read its clock somewhere inside that trip, so half the trip bounds the error.
 */
public final class ClockOffset {
  /** Two quartz clocks drift apart by less than one part in this many. */
  private static final int DRIFT = 20_000;

  private long offsetNanos;
  private long errorNanos;
  private long measuredAt;
  private int samples;

  /** Takes a round trip into account; returns whether it improved the estimate. */
  public boolean sample(long sentAt, long peerClock, long now) {
    long error = Math.max(0, now - sentAt) / 2;
    if (samples++ > 0 && error > errorNanos + (now - measuredAt) / DRIFT) {
      return false;
    }
    long offset = peerClock - (sentAt + error);
    // Ranks of one host share a clock, and then zero is exact where any estimate is noise.
    offsetNanos = Math.abs(offset) <= error + 1 ? 0 : offset;
    errorNanos = error;
    measuredAt = now;
    return true;
  }

  public int samples() {
    return samples;
  }

  public long offsetNanos() {
    return offsetNanos;
  }

  public long errorNanos() {
    return errorNanos;
  }

  /** Converts an instant that the peer has just reported, and so cannot lie ahead. */
  public long toLocal(long peerInstant, long now) {
    return now - Math.max(0, now - (peerInstant - offsetNanos));
  }
}
