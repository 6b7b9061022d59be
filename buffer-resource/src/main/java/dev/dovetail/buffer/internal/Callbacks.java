package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.Spillable;
import org.jspecify.annotations.Nullable;

/** Calls users' code, so that nothing it throws reaches the engine or another callback. */
final class Callbacks {
  private final RepeatedWarning spillables = new RepeatedWarning();
  private final RepeatedWarning releases = new RepeatedWarning();
  private volatile @Nullable Throwable lastSpillableFailure;

  /** Returns what the spillable says it freed, or 0 if it throws. Spill thread only. */
  long spill(Spillable spillable, long bytesWanted) {
    try {
      return spillable.spill(bytesWanted);
    } catch (Throwable failure) {
      lastSpillableFailure = failure;
      spillables.report("a Spillable threw; spilling goes on with the other sources", failure);
      return 0;
    } finally {
      // An interrupt that it left set would close the next spillable's FileChannel.
      Thread.interrupted();
    }
  }

  void release(Runnable onRelease) {
    try {
      onRelease.run();
    } catch (Throwable failure) {
      releases.report("the onRelease callback of a wrapped buffer threw", failure);
    }
  }

  long spillableFailures() {
    return spillables.count();
  }

  /** The latest that a spillable threw, if there were more than {@code earlierFailures}. */
  @Nullable Throwable spillableFailureAfter(long earlierFailures) {
    return spillables.count() > earlierFailures ? lastSpillableFailure : null;
  }

  /** Like {@code toString}, which is the user's code too. */
  static String describe(Throwable failure) {
    try {
      return failure.toString();
    } catch (Throwable unprintable) {
      return failure.getClass().getName();
    }
  }
}
