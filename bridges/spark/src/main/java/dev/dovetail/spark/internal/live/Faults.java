package dev.dovetail.spark.internal.live;

import dev.dovetail.spark.internal.plugin.ExecutorRanks;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Catches the plugin's own faults, so that the job goes on, and logs each kind once. Any thread may
 * use it.
 */
final class Faults {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutorRanks.PLUGIN);

  interface Step {
    void run() throws Exception;
  }

  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  /** Returns whether the step succeeded. Its purpose completes "Dovetail cannot". */
  boolean attempt(String purpose, Step step) {
    try {
      step.run();
      return true;
    } catch (Exception | LinkageError | StackOverflowError e) {
      report(purpose, e);
      return false;
    }
  }

  void report(String purpose, Throwable cause) {
    if (reported.add(purpose)) {
      LOG.warn("Dovetail cannot {}; the job goes on. {}", purpose, cause.toString());
      LOG.debug("The cause", cause);
    }
  }

  /** Returns a sentence for each kind. */
  List<String> notes() {
    return reported.stream()
        .sorted()
        .map(purpose -> "Dovetail cannot " + purpose + "; see the driver's log.")
        .toList();
  }
}
