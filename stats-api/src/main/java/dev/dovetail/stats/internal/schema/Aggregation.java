package dev.dovetail.stats.internal.schema;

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

  private static final List<BuiltIn> PER_RANK_FIGURES =
      List.of(
          BuiltIn.STATISTICS_INSTANCES,
          BuiltIn.OLDEST_OPERATION_AGE,
          // Ranks reach their peaks at different times.
          BuiltIn.MEMORY_PEAK,
          // Every rank counts the same operations, resets and peers.
          BuiltIn.OPERATIONS,
          BuiltIn.OPERATIONS_ACTIVE,
          BuiltIn.ENGINE_RESETS,
          BuiltIn.PEERS_CONNECTED,
          BuiltIn.PEERS_ON_HOST,
          BuiltIn.PEERS_LOST);

  /** Users' statistics are additive. */
  public static Aggregation of(MetricSpec spec) {
    if (spec.equals(BuiltIn.MEMORY_BUDGET_NEEDED.spec())) {
      return SAMPLED;
    }
    return PER_RANK_FIGURES.stream().map(BuiltIn::spec).anyMatch(spec::equals)
        ? PER_RANK
        : ADDITIVE;
  }

  /** The one number that stands for a rank's values. */
  public BigInteger figure(BigInteger sum, long max) {
    return this == SAMPLED ? BigInteger.valueOf(max) : sum;
  }
}
