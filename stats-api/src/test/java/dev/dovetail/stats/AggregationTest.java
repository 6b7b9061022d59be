package dev.dovetail.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.stats.internal.Catalogue;
import java.util.List;
import org.junit.jupiter.api.Test;

class AggregationTest {
  private static final long MIB = 1 << 20;

  private final List<Snapshot> ranks = List.of(rank(58, 10).snapshot(), rank(40, 200).snapshot());

  @Test
  void theClusterReportComparesSampledLevelsByTheirMaximumAndTotalsOnlyWhatAddsUp() {
    ClusterReport cluster = ClusterReport.of(ranks);

    assertThat(lines(cluster.report()))
        .containsExactly(
            "Statistics of 2 ranks:",
            "statistic total min median max",
            "engine-resets - 1 1 1",
            "memory-budget-needed - 40 MiB (rank 1) 49 MiB 58 MiB (rank 0)",
            "memory-peak - 40 MiB (rank 1) 49 MiB 58 MiB (rank 0)",
            "memory-used 2 MiB 1 MiB 1 MiB 1 MiB",
            "oldest-operation-age - 40 ns (rank 1) 49 ns 58 ns (rank 0)",
            "operations - 3 3 3",
            "operations-active - 1 1 1",
            "peers-connected - 1 1 1",
            "peers-lost - 1 1 1",
            "peers-on-host - 1 1 1",
            "statistics-instances - 1 1 1");
    assertThat(cluster.spread("memory-budget-needed").max()).isEqualTo(58 * MIB);
    assertThat(cluster.merged().get("memory-budget-needed").sum()).isEqualTo(8580 * MIB);
  }

  @Test
  void aReportShowsTheMaximumOfASampledLevelAlsoInAnEntry() {
    Statistics rank = rank(58, 160);
    assertThat(lines(rank.snapshot().report()))
        .contains(
            "memory-budget-needed up to 58 MiB"
                + " (count 160, min 58 MiB, p50 58 MiB, p99 58 MiB, max 58 MiB)",
            "statistics-instances 1");

    rank.addReportEntry(ReportEntry.of("need", ReportEntry.Format.BYTES, "memory-budget-needed"));
    assertThat(lines(rank.snapshot().report())).contains("need up to 58 MiB");
  }

  @Test
  void aMergedReportShowsTheHighestOfLevelsThatDoNotAddUp() {
    assertThat(lines(Snapshot.merge(ranks).report()))
        .contains(
            "statistics-instances 1 (highest of 2)",
            "oldest-operation-age 58 ns (highest of 2)",
            "memory-peak 58 MiB (highest of 2)",
            "memory-used 2 MiB");
  }

  private static Statistics rank(long level, int samples) {
    Statistics stats = Statistics.create();
    for (int sample = 0; sample < samples; sample++) {
      stats.distribution(Catalogue.MEMORY_BUDGET_NEEDED).record(level * MIB);
    }
    stats.gauge(Catalogue.MEMORY_PEAK).set(level * MIB);
    stats.gauge(Catalogue.MEMORY_USED).set(MIB);
    stats.gauge(Catalogue.OLDEST_OPERATION_AGE).set(level);
    stats.gauge(Catalogue.OPERATIONS_ACTIVE).set(1);
    stats.gauge(Catalogue.PEERS_CONNECTED).set(1);
    stats.gauge(Catalogue.PEERS_ON_HOST).set(1);
    stats.gauge(Catalogue.STATISTICS_INSTANCES).set(1);
    stats.counter(Catalogue.ENGINE_RESETS).increment();
    stats.counter(Catalogue.OPERATIONS).add(3);
    stats.counter(Catalogue.PEERS_LOST).increment();
    return stats;
  }

  private static List<String> lines(String report) {
    return report.lines().map(line -> line.strip().replaceAll(" +", " ")).toList();
  }
}
