package dev.dovetail.cli.internal.job;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The launcher's handle on one rank, a process or a thread. Only its main thread calls it. */
interface RankHandle {
  /** Returns how the rank ended, or null while it works. A dead rank's result has no report. */
  @Nullable RankResult result();

  /** Returns how far it is, from 0 to {@link RankRun#COMPLETE}. */
  long progress();

  /** Returns whether it sent a heartbeat since the last call, or is not expected to yet. */
  boolean pollHeartbeat();

  /** Asks it to give up and report. */
  void stop();

  /** Ends it forcibly, where that can be done. */
  void kill();

  /** Lets it close its engine and end. */
  void release();

  /** Waits for its end, and returns whether that came in time. */
  boolean awaitEnd(Duration limit) throws InterruptedException;
}
