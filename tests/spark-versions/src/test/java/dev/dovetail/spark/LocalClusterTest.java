package dev.dovetail.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.spark_partition_id;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Reduction;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.profile.Finding;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.internal.Catalogue;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Jobs on real executor processes. They share one cluster, which is slow to start. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@NeedsSpark4
class LocalClusterTest {
  private static LocalCluster cluster;

  private final SparkSession spark = cluster.newSession();
  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    cluster = new LocalCluster();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @AfterEach
  void nothingRemains() {
    cluster.assertThatRanksLeftNothing();
    await().atMost(LocalCluster.PATIENCE).until(() -> cluster.storedBlocks() == 0);
  }

  @Test
  void everyRowLandsInThePartitionThatSparkGivesIt() throws Exception {
    Dataset<Row> input =
        spark
            .range(0, 20_000, 1, 7)
            .selectExpr(
                "id",
                "if(id % 11 = 0, null, concat('name-', id % 300)) AS name",
                "cast(id % 5 AS decimal(30, 2)) AS price",
                "array(id, null) AS list",
                "map('k', named_struct('x', id / 3)) AS nested",
                "repeat('x', if(id = 77, 400000, id % 50)) AS text");
    try (SparkRun<Dataset<Row>> run = DovetailSpark.repartition(input, 9, "NAME", "price")) {
      assertThat(placed(run.result()))
          .isEqualTo(placed(input.repartition(9, col("name"), col("price"))));
      assertThat(run.result().schema()).isEqualTo(input.schema());
      assertThat(run.result().takeAsList(2)).hasSize(2);
      assertThat(run.attempts()).isOne();
      assertThat(run.report().rankCount()).isEqualTo(LocalCluster.SLOTS);
      assertThat(run.report().rowsIn()).isEqualTo(20_000).isEqualTo(run.report().rowsOut());
      assertThat(run.statistics().get("shuffle-payload-send").sum())
          .isPositive()
          .isEqualTo(run.statistics().get("shuffle-payload-recv").sum());
    }
  }

  @Test
  void rowsEqualSparksWhenATaskFailsOnce() throws Exception {
    File failed = folder.resolve("failed").toFile();
    UDF1<Long, Long> failOnce =
        id -> {
          if (id == 4_000 && failed.createNewFile()) {
            throw new IOException("planted");
          }
          return id % 100;
        };
    Dataset<Row> input = spark.range(0, 9_000, 1, 4).withColumn("key", applied(failOnce));
    try (SparkRun<Dataset<Row>> run = DovetailSpark.repartition(input, 4, "key")) {
      assertThat(run.attempts()).isEqualTo(2);
      assertThat(placed(run.result())).isEqualTo(placed(input.repartition(4, col("key"))));
    }
  }

  @Test
  void theInputMayReadSparksOwnShuffles() throws Exception {
    spark.conf().set("spark.sql.adaptive.enabled", false);
    Dataset<Row> counts = spark.range(0, 900, 1, 2).groupBy(col("id").mod(40).as("key")).count();
    Dataset<Row> input = counts.union(spark.range(0, 5, 1, 2).selectExpr("id", "id"));
    try (SparkRun<Dataset<Row>> run = DovetailSpark.repartition(input, 2, "count")) {
      assertThat(placed(run.result())).isEqualTo(placed(input.repartition(2, col("count"))));
    }
  }

  @Test
  void rowsLargerThanTheBudgetSpillAndAllArrive() throws Exception {
    spark.conf().set("spark.dovetail.memory.limit", "4MiB");
    Dataset<Row> input =
        spark.range(0, 40_000, 1, 4).selectExpr("id", "repeat(md5(string(id)), 32) AS text");
    try (SparkRun<Dataset<Row>> run = DovetailSpark.repartition(input, 6, "id")) {
      assertThat(run.statistics().get("copy-host-to-disk").sum()).isPositive();
      assertThat(placed(run.result().selectExpr("id", "hash(text)")))
          .isEqualTo(placed(input.repartition(6, col("id")).selectExpr("id", "hash(text)")));
    }
  }

  @Test
  void executorsTotalsRiseOverThreeJobsWhileEachReportHoldsOnlyItsOwn() throws Exception {
    Map<String, Map<String, Long>> before = cluster.metrics();
    for (int job = 0; job < 3; job++) {
      long sent;
      try (var run = DovetailSpark.repartition(spark.range(0, 10_000, 1, 4), 4, "id")) {
        sent = run.statistics().get("shuffle-payload-send").sum();
        assertThat(run.report().ranks())
            .allSatisfy(
                rank -> {
                  assertThat(rank.memory().outstandingBytes()).isZero();
                  assertThat(rank.statisticsInstances()).isOne();
                });
      }
      Map<String, Map<String, Long>> after = cluster.metrics();
      List<Long> rises = new ArrayList<>();
      for (String executor : before.keySet()) {
        rises.add(
            after.get(executor).get("shuffle-payload-send")
                - before.get(executor).get("shuffle-payload-send"));
      }
      assertThat(rises).hasSize(2).allMatch(rise -> rise > 0);
      assertThat(rises.get(0) + rises.get(1)).isEqualTo(sent);
      before = after;
    }
  }

  @Test
  void aFunctionRunsOnConnectedRanksInOtherProcesses() throws Exception {
    List<long[]> results =
        DovetailSpark.run(
                spark,
                4,
                engine -> {
                  long[] mine = {engine.rank() + 1};
                  long sum = engine.context().allReduce("sum", mine, Reduction.SUM).await()[0];
                  int neighbours = engine.options().ranksInJvm();
                  return new long[] {engine.rank(), sum, neighbours, ProcessHandle.current().pid()};
                })
            .result();

    assertThat(results).extracting(result -> result[0]).containsExactly(0L, 1L, 2L, 3L);
    assertThat(results).allMatch(result -> result[1] == 10 && result[2] == 2);
    assertThat(results.stream().map(result -> result[3]).distinct())
        .hasSize(2)
        .doesNotContain(ProcessHandle.current().pid());
  }

  @Test
  void theDriversVerdictNamesALateRank() throws Exception {
    SparkRun<List<Object>> run =
        DovetailSpark.run(
            spark,
            4,
            engine -> {
              for (int step = 0; step < 5; step++) {
                Thread.sleep(engine.rank() == 2 ? 400 : 0);
                engine.context().barrier("step").await();
              }
              return null;
            });

    Finding first = run.report().findings().get(0);
    assertThat(first.kind()).isEqualTo(Finding.Kind.STRAGGLER);
    assertThat(first.rank()).isEqualTo(2);
  }

  @Test
  void aFailureThatLastsEndsAfterTheLastAttemptWithItsCause() {
    spark.conf().set("spark.dovetail.attempts", 2);
    File attempts = folder.toFile();
    RankFunction<Object> failing =
        engine -> {
          try (Shuffler shuffler = engine.context().shuffler("orders", 3)) {
            if (engine.rank() == 1) {
              throw new IOException("no such table " + File.createTempFile("try", "", attempts));
            }
            return shuffler.finish().await();
          }
        };

    assertThatThrownBy(() -> DovetailSpark.run(spark, 3, failing))
        .isInstanceOf(SparkException.class)
        .hasMessageContainingAll("rank 1", "no such table");
    assertThat(attempts.list()).hasSize(2);
  }

  @Test
  void cancellingEndsRanksThatWaitAndFreesTheirMemory() throws Exception {
    File waiting = folder.toFile();
    RankFunction<Object> stuck =
        engine -> {
          Shuffler shuffler = engine.context().shuffler("unfinished", 4);
          for (int chunk = 0; chunk < 64; chunk++) {
            shuffler.insert(engine.rank(), Chunk.of(engine.bufferResource().allocate(1 << 20)));
          }
          File.createTempFile("rank", "", waiting);
          return engine.communicator().receive((engine.rank() + 1) % 4, 7).await();
        };
    Map<String, Map<String, Long>> before = cluster.metrics();
    FutureTask<Object> call = new FutureTask<>(() -> DovetailSpark.run(spark, 4, stuck));
    new Thread(call).start();
    await().atMost(LocalCluster.PATIENCE).until(() -> waiting.list().length == 4);

    spark.sparkContext().cancelAllJobs();

    assertThatThrownBy(call::get).cause().hasMessageContaining("cancelled");
    cluster.assertThatRanksLeftNothing();
    assertThat(waiting.list()).as("no second attempt").hasSize(4);
    cluster
        .metrics()
        .forEach(
            (executor, after) ->
                assertThat(after.get("jvm-direct") - before.get(executor).get("jvm-direct"))
                    .isLessThan(64L << 20));
  }

  @Test
  void theManualsExampleRunsAndItListsEveryMetric() throws Exception {
    assertThat(ManualExample.run(spark))
        .contains("shuffle-payload-send", "ranks counted: [4, 4, 4, 4]");
    String page = ManualExample.page();
    assertThat(cluster.metrics().values().iterator().next().keySet())
        .filteredOn(name -> !name.startsWith("jvm-"))
        .isNotEmpty()
        .allMatch(name -> page.contains("`" + name + "`"))
        .filteredOn(name -> !name.equals("ranks-running"))
        .isSubsetOf(Catalogue.all().stream().map(Metric::name).toList());
  }

  @Test
  void tooFewSlotsAreExplainedBeforeAnyTaskStarts() {
    spark.conf().set("spark.dovetail.start.timeout", "100ms");

    assertThatThrownBy(() -> DovetailSpark.run(spark, 5, engine -> 0))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("5 ranks", "4 task slots");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void rowsEqualSparksWhenAnExecutorDies() throws Exception {
    File died = folder.resolve("died").toFile();
    UDF1<Long, Long> dieOnce =
        id -> {
          if (id == 4_000 && died.createNewFile()) {
            Runtime.getRuntime().halt(1);
          }
          return id % 100;
        };
    Dataset<Row> input = spark.range(0, 9_000, 1, 4).withColumn("key", applied(dieOnce));
    try (SparkRun<Dataset<Row>> run = DovetailSpark.repartition(input, 4, "key")) {
      assertThat(run.attempts()).isGreaterThan(1);
      assertThat(placed(run.result())).isEqualTo(placed(input.repartition(4, col("key"))));
    }
    cluster.awaitExecutors();
  }

  private static Column applied(UDF1<Long, Long> function) {
    return udf(function, DataTypes.LongType).apply(col("id"));
  }

  /** Each row with its partition, in an order that depends on neither. */
  private static List<String> placed(Dataset<Row> rows) {
    Row[] all = (Row[]) rows.withColumn("partition", spark_partition_id()).collect();
    assertThat(all).isNotEmpty();
    return Arrays.stream(all).map(Row::toString).sorted().toList();
  }
}
