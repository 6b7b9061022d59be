package dev.dovetail.benchmarks.verdict;

import java.util.Locale;

/**
 * One cause that a job is given, without telling its engines.
 *
 * @param rank has the cause; for a link, the sender
 * @param peer the receiving end of a slow link
 * @param nanos the time that it is meant to add, over the steps from {@code first} to before {@code
 *     end}
 */
record Plant(Kind kind, int rank, int peer, int first, int end, long nanos) {
  /** Each with the cause that the verdict should give. */
  enum Kind {
    OWN_CODE,
    CONSUMER,
    SKEW,
    GC,
    SPILL,
    SLOW_LINK,
    PAUSED,
    CPU_STARVED,
    /** Every step has another slow rank. */
    IMBALANCE;

    String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  boolean covers(int step) {
    return first <= step && step < end;
  }

  long nanosPerStep() {
    return nanos / (end - first);
  }
}
