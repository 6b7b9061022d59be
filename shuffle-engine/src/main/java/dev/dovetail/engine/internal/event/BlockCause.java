package dev.dovetail.engine.internal.event;

/** What a user's thread waits for, other than the end of one of its operations. */
public enum BlockCause {
  CONNECT,
  RESET,
  MESSAGE,
  /** One of the engine's own collectives, such as gathering statistics. */
  GATHER,
  COMMAND_QUEUE,
  /** Room for an insert, while the receiver is behind. */
  BACKPRESSURE,
  /** A spilled chunk that is being written or read. */
  DISK
}
