package dev.dovetail.profile.internal.trace;

import java.util.Arrays;

/** Sums over operations, as one rank saw them. Times are nanoseconds. Not thread-safe. */
@SuppressWarnings("EnumOrdinal") // The constants name the columns of one flat array.
public final class CallTotals {
  /** Figures of the rank itself. The order is part of the saved format. */
  public enum Own {
    CALLS,
    FAILURES,
    /** From this rank's opening an operation to its end here. */
    DURATION,
    /** From this rank's finish call to the end. */
    WAITING,
    /** From the end of the previous operation to the end of this one. */
    ELAPSED,
    /** In the user's code: between operations, and producing while nothing held it back. */
    CODE,
    /** The part of this rank's {@link Peer#LATE} that its own code can account for. */
    CODE_LATE,
    GC,
    /** Writing and reading spill files, on any thread. */
    SPILL,
    /** The part of {@link #CODE} spent waiting for memory or for a chunk to be read back. */
    STALL,
    /** In the user's callbacks on extracted chunks. */
    CONSUME
  }

  /** Figures for each peer, this rank included. The order is part of the saved format. */
  public enum Peer {
    SENT,
    RECEIVED,
    /** How long after the first rank the peer began. */
    START_LATE,
    /** How long after the median rank the peer had inserted everything; jitter is left out. */
    LATE,
    /** Operations that added to {@link #LATE}. */
    LATE_CALLS,
    /** How long the peer's data took to arrive once both sides had inserted everything. */
    DRAIN,
    /** Waiting for the peer to grant memory, after it had begun. */
    CREDIT,
    SOCKET,
    /** Indexed by a number of ranks, not by a rank: calls that sent to so many others. */
    FAN_OUT,
    /** The same for receiving. */
    FAN_IN
  }

  /** A wait shorter than this is scheduling jitter, and is attributed to no rank. */
  public static final long JITTER_NANOS = 500_000;

  private static final int OWN_FIELDS = Own.values().length;
  private static final int PEER_FIELDS = Peer.values().length;

  private final long[] values;

  public CallTotals(int ranks) {
    this(new long[length(ranks)]);
  }

  /** Takes over an array that is laid out as by {@link #toArray}. */
  public CallTotals(long[] values) {
    this.values = values;
  }

  public static int length(int ranks) {
    return OWN_FIELDS + ranks * PEER_FIELDS;
  }

  public long get(Own field) {
    return values[field.ordinal()];
  }

  public long get(Peer field, int peer) {
    return values[OWN_FIELDS + peer * PEER_FIELDS + field.ordinal()];
  }

  public void set(Own field, long value) {
    values[field.ordinal()] = value;
  }

  public void set(Peer field, int peer, long value) {
    values[OWN_FIELDS + peer * PEER_FIELDS + field.ordinal()] = value;
  }

  public void add(CallTotals other) {
    for (int i = 0; i < values.length; i++) {
      values[i] += other.values[i];
    }
  }

  public void clear() {
    Arrays.fill(values, 0);
  }

  /** Returns a copy of the rank's own fields, followed by those of each peer. */
  public long[] toArray() {
    return values.clone();
  }
}
