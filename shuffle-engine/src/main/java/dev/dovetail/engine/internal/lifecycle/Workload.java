package dev.dovetail.engine.internal.lifecycle;

import dev.dovetail.profile.Failure;

/** The operations, messages and waiting threads that a change of the rank's state affects. */
public interface Workload {
  /** Stops every operation, to fail once the cause is agreed. */
  void stopOperations();

  /** Fails every operation now. */
  void endOperations(Failure cause);

  /** Fails every send and receive, and drops the messages that wait. */
  void endMessages(Failure cause);

  /** Releases the chunks of operations that have ended but were not yet extracted. */
  void dropReceived(Failure why);

  /** Makes every wait for memory fail, until {@link #resumeMemoryWaits}. */
  void failMemoryWaits(Failure cause);

  void resumeMemoryWaits();

  void beginEpoch(int number);

  /** Returns whether the ranks are still agreeing on why some operation failed. */
  boolean isAnyFailing();

  /** Returns the rank that holds up an operation which has been still for so long, or -1. */
  int awaitedRank(long stillNanos);
}
