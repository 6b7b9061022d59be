package dev.dovetail.engine.internal.exchange;

/** One rank's part in an {@link Exchange}. */
final class PeerState {
  /** Flags of an OPEN frame. */
  static final int SENDS_TO_YOU = 1;

  static final int HEARS_FROM_YOU = 2;

  /** The body ends with the sender's number for a query. */
  static final int IN_QUERY = 4;

  /** The tree carries it too, and the body ends with its {@link Arrival#sequence}. */
  static final int RELAYED = 8;

  /** The peer's number for the operation; 0 until it has opened it. */
  int id;

  int flags;

  /** The totals that it declared; -1 until then. */
  long declaredChunks = -1;

  long declaredBytes;
  long receivedChunks;
  long receivedBytes;
  long insertedChunks;
  long insertedBytes;
  long writtenChunks;

  /** Whether all that this rank needs from it is here. */
  boolean satisfied;

  /** Whether it has been sent its part of a relayed collective. */
  boolean passedOn;

  boolean hasOpened() {
    return id != 0;
  }

  boolean hasDeliveredAll() {
    return receivedChunks == declaredChunks && receivedBytes == declaredBytes;
  }

  boolean hasTakenAll() {
    return writtenChunks == insertedChunks;
  }
}
