package dev.dovetail.stats;

import dev.dovetail.stats.internal.schema.Aggregation;
import java.math.BigInteger;
import java.util.List;

/** How each statistic is spread over the ranks of a job. Immutable, so any thread may use it. */
public final class ClusterReport {
  /**
   * One statistic's sums over the ranks. A rank that lacks the statistic counts as 0. Among equal
   * ranks, the lowest is named. For {@code memory-budget-needed}, whose values are samples of a
   * level, each rank's maximum takes the place of its sum.
   *
   * @param min the smallest sum
   * @param minRank the rank that has it
   * @param median the middle sum, or the mean of the middle two rounded down
   * @param max the largest sum
   * @param maxRank the rank that has it
   */
  public record Spread(
      BigInteger min, int minRank, BigInteger median, BigInteger max, int maxRank) {}

  private final List<Snapshot> ranks;
  private final Snapshot merged;

  private ClusterReport(List<Snapshot> ranks) {
    this.ranks = ranks;
    merged = Snapshot.merge(ranks);
  }

  /**
   * Compares snapshots, given in the order of their ranks.
   *
   * @throws IllegalArgumentException if there are none, or they cannot be merged
   */
  public static ClusterReport of(List<Snapshot> ranks) {
    if (ranks.isEmpty()) {
      throw new IllegalArgumentException("a cluster report needs at least one rank's snapshot");
    }
    return new ClusterReport(List.copyOf(ranks));
  }

  /** All ranks' values together. */
  public Snapshot merged() {
    return merged;
  }

  /**
   * How one statistic is spread.
   *
   * @throws java.util.NoSuchElementException if no rank has it
   */
  public Spread spread(String name) {
    Aggregation aggregation = Aggregation.of(merged.metric(name).spec());
    List<BigInteger> sums =
        ranks.stream()
            .map(rank -> rank.find(name).orElse(Summary.EMPTY))
            .map(summary -> aggregation.figure(summary.wideSum(), summary.max()))
            .toList();
    List<BigInteger> sorted = sums.stream().sorted().toList();
    int last = sorted.size() - 1;
    BigInteger min = sorted.get(0);
    BigInteger max = sorted.get(last);
    BigInteger median = sorted.get(last / 2).add(sorted.get((last + 1) / 2)).shiftRight(1);
    return new Spread(min, sums.indexOf(min), median, max, sums.indexOf(max));
  }

  /** A table for people, with a line for each statistic. A total that means nothing is "-". */
  public String report() {
    AlignedTable table = new AlignedTable();
    table.add("statistic", "total", "min", "median", "max");
    for (String name : merged.names()) {
      Unit unit = merged.metric(name).unit();
      boolean addsUp = Aggregation.of(merged.metric(name).spec()) == Aggregation.ADDITIVE;
      Spread spread = spread(name);
      boolean even = spread.min().equals(spread.max());
      table.add(
          name,
          addsUp ? unit.format(merged.get(name).wideSum()) : "-",
          unit.format(spread.min()) + (even ? "" : " (rank " + spread.minRank() + ")"),
          unit.format(spread.median()),
          unit.format(spread.max()) + (even ? "" : " (rank " + spread.maxRank() + ")"));
    }
    return "Statistics of " + ranks.size() + (ranks.size() == 1 ? " rank:\n" : " ranks:\n") + table;
  }

  @Override
  public String toString() {
    return report();
  }
}
