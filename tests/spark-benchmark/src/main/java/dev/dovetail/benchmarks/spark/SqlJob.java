package dev.dovetail.benchmarks.spark;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** A query with its session's settings, and the drawn queries that the benchmarks run. */
record SqlJob(String name, String sql, Map<String, String> settings) {
  private static final String PARTITIONS = "spark.sql.shuffle.partitions";
  private static final String COALESCE = "spark.sql.adaptive.coalescePartitions.enabled";

  /** Returns one of three queries that suit the cluster. */
  static SqlJob healthy(int shape, SplittableRandom random) {
    long rows = random.nextLong(2_000_000, 4_000_000);
    return switch (shape % 3) {
      case 0 ->
          new SqlJob(
              "aggregate",
              "SELECT max(m) FROM (SELECT id %% 5000, max(crc32(sha2(string(id), 256))) m FROM range(0, %s, 1, 24) GROUP BY 1)"
                  .formatted(3 * rows),
              Map.of());
      case 1 -> join(rows, 0).with(COALESCE, "false");
      default -> window(rows, 0).with(COALESCE, "false");
    };
  }

  /** Returns a join in which so many of 100 rows have one key. */
  static SqlJob join(long rows, int hotPercent) {
    return new SqlJob(
        "join",
        "SELECT sum(crc32(sha2(sha2(string(f.id + d.id), 256), 256))) FROM %s f JOIN range(0, 100000, 1, 2) d ON f.k = d.id"
            .formatted(keyed(rows, hotPercent)),
        Map.of(PARTITIONS, "16"));
  }

  /** Returns a window in which so many of 100 rows have one key. */
  static SqlJob window(long rows, int hotPercent) {
    return new SqlJob(
        "window",
        "SELECT sum(crc32(sha2(string(id + n), 256))) FROM (SELECT id, row_number() OVER (PARTITION BY k ORDER BY hash(id)) n FROM %s)"
            .formatted(keyed(rows, hotPercent)),
        Map.of(PARTITIONS, "16"));
  }

  /** Returns one of two aggregations whose partitions are too large for the executors' memory. */
  static SqlJob spillingHashTable(int shape, SplittableRandom random) {
    String rows = "(SELECT /*+ REPARTITION(k) */ id, %s k FROM range(0, %s, 1, 16))";
    return (shape % 2 == 0
            ? new SqlJob(
                "aggregate",
                "SELECT max(a + b + c) FROM (SELECT k, sum(id) a, max(id) b, count(*) c FROM %s GROUP BY k)"
                    .formatted(
                        rows.formatted("xxhash64(id)", random.nextLong(8_000_000, 12_000_000))),
                Map.of())
            : new SqlJob(
                "distinct",
                "SELECT count(*) FROM (SELECT DISTINCT k FROM %s)"
                    .formatted(
                        rows.formatted("hex(xxhash64(id))", random.nextLong(6_000_000, 9_000_000))),
                Map.of()))
        .withTwoPartitions();
  }

  /**
   * Returns one of two sorting queries whose partitions are too large for the executors' memory.
   */
  static SqlJob spillingSort(int shape, SplittableRandom random) {
    String wide =
        "(SELECT id, xxhash64(id) k, repeat(hex(xxhash64(id, 1)), %s) pad FROM range(0, %s, 1, 16))"
            .formatted(random.nextInt(4, 12), random.nextLong(2_500_000, 4_000_000));
    return (shape % 2 == 0
            ? new SqlJob(
                "join",
                "SELECT sum(crc32(a.pad)) FROM %s a JOIN %s b ON a.k = b.k AND a.pad >= b.pad"
                    .formatted(wide, wide),
                Map.of())
            : new SqlJob(
                "window",
                "SELECT sum(crc32(pad) + n) FROM (SELECT pad, row_number() OVER (PARTITION BY id %% 100000 ORDER BY k) n FROM %s)"
                    .formatted(wide),
                Map.of()))
        .withTwoPartitions();
  }

  private SqlJob withTwoPartitions() {
    return with(PARTITIONS, "2").with(COALESCE, "false");
  }

  /** Follows the verdict's advice on spill. */
  SqlJob withMorePartitions() {
    return with(PARTITIONS, "16");
  }

  /** Follows the verdict's advice on a skewed join. */
  SqlJob withSkewJoin() {
    return with("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "1m")
        .with("spark.sql.adaptive.advisoryPartitionSizeInBytes", "1m");
  }

  private SqlJob with(String setting, String value) {
    Map<String, String> all = new HashMap<>(settings);
    all.put(setting, value);
    return new SqlJob(name, sql, all);
  }

  private static String keyed(long rows, int hotPercent) {
    return "(SELECT id, IF(pmod(hash(id), 100) < %s, 0, pmod(hash(id, 1), 100000)) k FROM range(0, %s, 1, 16))"
        .formatted(hotPercent, rows);
  }
}
