package dev.dovetail.stats.internal;

import dev.dovetail.stats.Statistics;
import java.util.concurrent.ThreadLocalRandom;

/** Numbers that tell one rank's totals from those of another run. */
public final class StatisticsIds {
  /**
   * Identity hashes repeat from one JVM to the next. With these 21 bits an id still fits a double.
   */
  private static final long PREFIX = ThreadLocalRandom.current().nextLong(1 << 21) << 32;

  private StatisticsIds() {}

  public static long of(Statistics statistics) {
    return PREFIX | Integer.toUnsignedLong(System.identityHashCode(statistics));
  }
}
