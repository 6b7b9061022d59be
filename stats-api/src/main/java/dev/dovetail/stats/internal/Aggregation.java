package dev.dovetail.stats.internal;

import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Summary;
import java.math.BigInteger;
import java.util.List;

/** Which sums of a statistic mean something, and so may be shown in a report. */
public enum Aggregation {
  /** Values add up, within a rank and over ranks. */
  ADDITIVE,
  /** Each rank has a meaningful figure, but the figures of several ranks do not add up. */
  PER_RANK,
  /** Samples of a level. Only their maximum describes a rank, and ranks do not add up. */
  SAMPLED;

  private static final List<Metric> SAMPLED_LEVELS = List.of(Catalogue.MEMORY_BUDGET_NEEDED);

  private static final List<Metric> PER_RANK_FIGURES =
      List.of(
          Catalogue.STATISTICS_INSTANCES,
          Catalogue.OLDEST_OPERATION_AGE,
          // Ranks reach their peaks at different times.
          Catalogue.MEMORY_PEAK,
          // Every rank counts the same operations, resets and peers.
          Catalogue.OPERATIONS,
          Catalogue.OPERATIONS_ACTIVE,
          Catalogue.ENGINE_RESETS,
          Catalogue.PEERS_CONNECTED,
          Catalogue.PEERS_LOST);

  /** Users' statistics are additive. */
  public static Aggregation of(Metric metric) {
    if (isAmong(SAMPLED_LEVELS, metric)) {
      return SAMPLED;
    }
    return isAmong(PER_RANK_FIGURES, metric) ? PER_RANK : ADDITIVE;
  }

  /** The one number that stands for a rank's values. */
  public BigInteger figure(Summary summary) {
    return this == SAMPLED ? BigInteger.valueOf(summary.max()) : summary.wideSum();
  }

  /** Ignores the help text, which a snapshot saved by another release may word differently. */
  private static boolean isAmong(List<Metric> builtIns, Metric metric) {
    return builtIns.stream()
        .anyMatch(
            builtIn ->
                builtIn.name().equals(metric.name())
                    && builtIn.kind() == metric.kind()
                    && builtIn.unit() == metric.unit());
  }
}
