package dev.dovetail.engine;

import dev.dovetail.engine.internal.config.Sizes;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.Words;

/** Logs a rank's start, resets, failures and close. A handler may block, so not in the loop. */
final class LifecycleLog {
  private final System.Logger logger = System.getLogger("dev.dovetail.engine.lifecycle");
  private final String subject;

  LifecycleLog(int rank, int ranks) {
    this.subject = "rank " + rank + " of " + ranks;
  }

  void started(long limitBytes) {
    info("started with a memory limit of " + Sizes.format(limitBytes));
  }

  void reset(int resets) {
    info("finished reset " + resets);
  }

  void failed(Failure failure) {
    logger.log(
        System.Logger.Level.WARNING,
        subject + " failed with " + failure.kind() + ": " + Words.printable(failure.text()));
  }

  void closed() {
    info("closed");
  }

  private void info(String event) {
    logger.log(System.Logger.Level.INFO, subject + " " + event);
  }
}
