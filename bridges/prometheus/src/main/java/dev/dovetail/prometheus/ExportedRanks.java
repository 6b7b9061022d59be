package dev.dovetail.prometheus;

import dev.dovetail.engine.Engine;
import dev.dovetail.prometheus.internal.ExportedNames;
import dev.dovetail.prometheus.internal.MetricFamilies;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.StatisticsIds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The ranks that one export holds. A change makes a new instance, so a scrape needs no lock. */
final class ExportedRanks {
  private final ExportedNames names = new ExportedNames();
  private final List<ExportedRank> all;

  ExportedRanks(List<ExportedRank> all) {
    this.all = all.stream().sorted(Comparator.comparingInt(ExportedRank::rank)).toList();
  }

  List<ExportedRank> all() {
    return all;
  }

  /** Reads the ranks' lifetime values. */
  MetricFamilies read() {
    MetricFamilies families = new MetricFamilies(names);
    for (ExportedRank rank : all) {
      families.add(
          rank.statistics().withGaugeTimeout(Duration.ofSeconds(1)).lifetime(), rank::allLabels);
    }
    for (ExportedRank rank : all) {
      if (rank.engine() != null) {
        families.addGauge(
            ExportedNames.STATISTICS_ID,
            rank.allLabels(Labels.none()),
            StatisticsIds.of(rank.statistics()));
      }
    }
    return families;
  }

  List<Engine> engines() {
    return all.stream().map(ExportedRank::engine).filter(Objects::nonNull).toList();
  }

  /**
   * Adds a rank. It replaces an earlier source of the same Statistics, which would be counted
   * twice, and a closed engine that had its rank and labels.
   */
  ExportedRanks with(ExportedRank added) {
    List<ExportedRank> next = new ArrayList<>();
    for (ExportedRank source : all) {
      boolean sameSeries = source.rank() == added.rank() && source.labels().equals(added.labels());
      if (source.statistics() == added.statistics() || (sameSeries && source.isClosed())) {
        continue;
      }
      if (sameSeries) {
        throw new IllegalArgumentException(
            "rank %s is already exported with the labels %s".formatted(added.rank(), added.labels())
                + "; detach it first, or attach the new one with a label that tells them apart");
      }
      next.add(source);
    }
    next.add(added);
    return new ExportedRanks(next);
  }

  ExportedRanks without(Statistics statistics) {
    return new ExportedRanks(all.stream().filter(each -> each.statistics() != statistics).toList());
  }
}
