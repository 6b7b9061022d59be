package dev.dovetail.profile.internal.trace;

/**
 * The columns of a call that has ended on one rank. A peer's transit is the time from its finish to
 * the arrival of its last chunk. Only the peers that can decide the end are kept, so a row does not
 * grow with the ranks. The order is part of the saved format.
 */
public final class CallRow {
  /** This rank's own number for the call. */
  public static final int SERIAL = 0;

  /** Counts the name's calls in the epoch alike on all ranks; 0 if unknown. */
  public static final int OCCURRENCE = 1;

  public static final int ENDED_AT = 2;

  /** {@link #FAILED}, {@link #STREAMED} and {@link #RELAYED}. */
  public static final int FLAGS = 3;

  /** Payload bytes, those that stayed local included. */
  public static final int SENT = 4;

  public static final int RECEIVED = 5;

  /** The mean over all peers but the slowest, or else that of the only one. */
  public static final int USUAL_TRANSIT = 6;

  /** The peer whose data arrived last, or -1. */
  public static final int LAST_PEER = 7;

  public static final int LAST_TRANSIT = 8;

  public static final int LAST_AT = 9;

  /** The peer with the longest transit, or -1. */
  public static final int SLOW_PEER = 10;

  public static final int SLOW_TRANSIT = 11;

  public static final int SLOW_AT = 12;

  public static final int SLOW_BYTES = 13;

  /** The peer that held this rank's chunks back longest, or -1. */
  public static final int SLOW_RECEIVER = 14;

  /** The rank's disk work while the call was open. */
  public static final int SPILL = 15;

  /** How many of its partitions received anything. */
  public static final int PARTITIONS = 16;

  public static final int LARGEST_PARTITION = 17;

  public static final int LARGEST_BYTES = 18;

  /** How many rows of the inputs belong to it, or -1 if it waits for all ranks. */
  public static final int INPUTS = 19;

  /** How long {@link #SLOW_RECEIVER} held the chunks back. */
  public static final int HELD = 20;

  public static final int WIDTH = 21;

  public static final int FAILED = 1;

  /** Its chunks were consumed as they arrived. */
  public static final int STREAMED = 2;

  /** Other ranks passed it on, so it has no transits. */
  public static final int RELAYED = 4;

  private CallRow() {}
}
