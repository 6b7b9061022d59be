package dev.dovetail.buffer.internal;

/** Why data was spilled. */
public enum Trigger {
  /** A user's allocation or reservation did not fit. */
  ALLOCATION,
  /** An incoming chunk did not fit. */
  RECEIVE,
  /** A spilled chunk had to come back, to be sent or extracted. */
  RELOAD,
  /** A user asked for free room. */
  HEADROOM,
  /** So many buffers were live that their handles took too much of the heap. */
  BUFFER_COUNT
}
