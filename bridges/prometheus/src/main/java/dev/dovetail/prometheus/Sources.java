package dev.dovetail.prometheus;

import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Summary;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The ranks that one export holds. A change makes a new instance, so a scrape needs no lock. */
final class Sources {
  /** Is told each family once, and then that family's series rank by rank. */
  interface Visitor {
    void family(Family family);

    void series(Family family, Source source, Map<Labels, Summary> series);
  }

  private final List<Source> all;
  private final Families families = new Families();

  Sources(List<Source> all) {
    this.all = all.stream().sorted(Comparator.comparingInt(source -> source.rank)).toList();
  }

  List<Source> all() {
    return all;
  }

  /**
   * Adds a rank. It replaces an earlier source of the same Statistics, which would be counted
   * twice, and a closed engine that had its rank and labels.
   */
  Sources with(Source added) {
    List<Source> next = new ArrayList<>();
    for (Source source : all) {
      boolean sameSeries = source.rank == added.rank && source.labels.equals(added.labels);
      if (source.statistics == added.statistics || (sameSeries && source.isOver())) {
        continue;
      }
      if (sameSeries) {
        throw new IllegalArgumentException(
            "rank "
                + added.rank
                + " is already exported with the labels "
                + added.labels
                + "; detach it first, or attach the new one with a label that tells them apart");
      }
      next.add(source);
    }
    next.add(added);
    return new Sources(next);
  }

  Sources without(Predicate<Source> removed) {
    return new Sources(all.stream().filter(removed.negate()).toList());
  }

  /** Reads every rank's lifetime values. The formats want each family in one piece. */
  void visit(Visitor visitor) {
    List<Snapshot> snapshots =
        all.stream()
            .map(source -> source.statistics.withGaugeTimeout(Duration.ofSeconds(1)).lifetime())
            .toList();
    for (int first = 0; first < snapshots.size(); first++) {
      for (String name : snapshots.get(first).names()) {
        if (!occursBefore(first, name, snapshots)) {
          visitStatistic(name, first, snapshots, visitor);
        }
      }
    }
    visitIds(visitor);
  }

  private void visitIds(Visitor visitor) {
    List<Source> withEngine = all.stream().filter(source -> source.engine != null).toList();
    if (!withEngine.isEmpty()) {
      visitor.family(Family.STATISTICS_ID);
    }
    for (Source source : withEngine) {
      long id = source.statisticsId();
      Summary level = Summary.of(1, BigInteger.valueOf(id), id, id, Map.of());
      visitor.series(Family.STATISTICS_ID, source, Map.of(Labels.none(), level));
    }
  }

  private static boolean occursBefore(int end, String name, List<Snapshot> snapshots) {
    for (int i = 0; i < end; i++) {
      if (snapshots.get(i).names().contains(name)) {
        return true;
      }
    }
    return false;
  }

  private void visitStatistic(String name, int first, List<Snapshot> snapshots, Visitor visitor) {
    boolean begun = false;
    for (int i = first; i < snapshots.size(); i++) {
      Snapshot snapshot = snapshots.get(i);
      Map<Labels, Summary> series = snapshot.series(name);
      Family family = series.isEmpty() ? null : families.find(snapshot.metric(name));
      if (family != null) {
        if (!begun) {
          visitor.family(family);
          begun = true;
        }
        visitor.series(family, all.get(i), series);
      }
    }
  }
}
