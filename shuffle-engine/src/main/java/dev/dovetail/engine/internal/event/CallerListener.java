package dev.dovetail.engine.internal.event;

import dev.dovetail.profile.Failure;

/**
 * Hears what users' threads do with an operation, on those threads unless a method says otherwise.
 */
public interface CallerListener {
  CallerListener NONE = new CallerListener() {};

  /** As it opens an operation, which has this serial number from now on. */
  default void operationOpening(long serial, String name, long at) {}

  /** In the loop: the operation has failed before it could begin. */
  default void operationRefused(OperationKind kind, Failure why) {}

  /** As it declares that it has inserted everything. */
  default void operationFinishing(long serial, long at) {}

  /** As it begins to wait for an operation's end or chunks. */
  default void waitBegan() {}

  /** After any such wait; with the operation if it has ended, or else -1. */
  default void waitEnded(long serial) {}

  /** On a callback thread, before it completes an operation's stage. */
  default void stageCompleting(long serial) {}

  /** A receiver has no room for its insert. */
  default void insertRefused(long serial, int receiver) {}

  /** At least every half second while the wait lasts. */
  default void threadBlocked(BlockCause cause, long nanos) {}
}
