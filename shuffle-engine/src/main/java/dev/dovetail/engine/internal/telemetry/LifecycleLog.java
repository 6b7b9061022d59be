package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.engine.internal.config.Sizes;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.text.Wording;

/** Logs a rank's start, resets, failures and close. A handler may block, so not in the loop. */
public final class LifecycleLog {
  private final System.Logger logger = System.getLogger("dev.dovetail.engine.lifecycle");
  private final String subject;

  public LifecycleLog(int rank, int ranks) {
    this.subject = "rank " + rank + " of " + ranks;
  }

  public void started(long limitBytes) {
    info("started with a memory limit of " + Sizes.format(limitBytes));
  }

  public void closed() {
    info("closed");
  }

  /** A program may reset after every query, so this is not shown by default. */
  void reset(int resets) {
    logger.log(System.Logger.Level.DEBUG, () -> subject + " finished reset " + resets);
  }

  void failed(Failure failure) {
    logger.log(
        System.Logger.Level.WARNING,
        subject + " failed with " + failure.kind() + ": " + Wording.printable(failure.text()));
  }

  void queryFailed(Failure failure) {
    logger.log(
        System.Logger.Level.WARNING,
        subject
            + ": a query failed with "
            + failure.kind()
            + ": "
            + Wording.printable(failure.text()));
  }

  private void info(String event) {
    logger.log(System.Logger.Level.INFO, subject + " " + event);
  }
}
