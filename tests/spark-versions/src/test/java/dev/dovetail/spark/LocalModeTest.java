package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans, edge cases and refusals, which need no second process. */
@NeedsSpark4
class LocalModeTest {
  private static SparkSession application;

  private final SparkSession spark = application.newSession();

  @BeforeAll
  static void start() {
    application =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", DovetailPlugin.class.getName())
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.ui.enabled", false)
            .config("spark.dovetail.attempts", 1)
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    application.stop();
  }

  @Test
  void aTypedDatasetKeepsItsTypeAlsoOnDisk() throws Exception {
    spark.conf().set("spark.dovetail.storage.level", "disk_only");
    Dataset<String> words = spark.createDataset(List.of("a", "b", "a", ""), Encoders.STRING());
    try (SparkRun<Dataset<String>> run = DovetailSpark.repartition(words, 3, "value")) {
      assertThat(run.result().collectAsList()).containsExactlyInAnyOrder("a", "b", "a", "");
    }
  }

  @Test
  void noRowsGiveEmptyPartitions() throws Exception {
    try (var run = DovetailSpark.repartition(spark.range(0), 3, "id")) {
      assertThat(run.result().javaRDD().glom().collect()).hasSize(3).allMatch(List::isEmpty);
    }
  }

  @Test
  void groupingAndJoiningByTheKeyNeedNoFurtherShuffle() throws Exception {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    spark.conf().set("spark.sql.shuffle.partitions", 5);
    Dataset<Row> input = spark.range(100).selectExpr("id % 10 AS key");
    try (var left = DovetailSpark.repartition(input, 5, "key");
        var right = DovetailSpark.repartition(input, 5, "key")) {
      Dataset<Row> pairs = left.result().join(right.result(), "key").groupBy("key").count();

      assertThat(pairs.collectAsList()).hasSize(10).allMatch(row -> row.getLong(1) == 100);
      assertThat(pairs.queryExecution().executedPlan().toString()).doesNotContain("Exchange");
    }
  }

  @Test
  void readingAfterCloseSaysWhyTheRowsAreGone() throws Exception {
    var run = DovetailSpark.repartition(spark.range(10), 1, "id");
    run.close();

    assertThatThrownBy(() -> run.result().collectAsList())
        .hasMessageContaining("its SparkRun was closed");
  }

  @Test
  void aRowThatFitsNoChunkNamesTheSettingAndLeavesNoBlock() {
    spark.conf().set("spark.dovetail.max.chunk.size", "1KiB");
    Dataset<Row> input = spark.range(4).selectExpr("id", "repeat('x', 2000)");

    assertThatThrownBy(() -> DovetailSpark.repartition(input, 2, "id"))
        .hasMessageContainingAll("a row of 2024 bytes", "spark.dovetail.max.chunk.size");
    await().until(() -> spark.sparkContext().getPersistentRDDs().isEmpty());
  }

  @Test
  void tooManyPartitionsForTheBudgetNameTheLimitThatWorks() {
    spark.conf().set("spark.dovetail.memory.limit", "4MiB");

    assertThatThrownBy(() -> DovetailSpark.repartition(spark.range(4), 5_000, "id"))
        .hasMessageContaining("spark.dovetail.memory.limit of at least 5000KiB");
  }

  @ParameterizedTest
  @CsvSource({
    "missing, `missing`",
    "point.x, not a top-level column",
    "tags, 'map<string,bigint>'",
  })
  void aBadKeyIsRefusedByName(String key, String explanation) {
    Dataset<Row> input =
        spark.range(1).selectExpr("named_struct('x', id) AS point", "map('a', id) AS tags");

    assertThatThrownBy(() -> DovetailSpark.repartition(input, 2, key))
        .hasMessageContaining(explanation);
  }

  @Test
  void countsBelowOneAreRefused() {
    assertThatThrownBy(() -> DovetailSpark.repartition(spark.range(1), 2))
        .hasMessageContaining("at least one key");
    assertThatThrownBy(() -> DovetailSpark.repartition(spark.range(1), 0, "id"))
        .hasMessageContaining("partitions, not 0");
    assertThatThrownBy(() -> DovetailSpark.run(spark, 0, engine -> 0))
        .hasMessageContaining("at least one rank");
  }

  @ParameterizedTest
  @CsvSource({
    "spark.dovetail.memory.limit, 64M, 64M",
    "spark.dovetail.memoryLimit, 64MiB, spark.dovetail.memory.limit",
    "spark.dovetail.ranks, 0, above 0",
    "spark.dovetail.storage.level, MEMORY_ONLY, with disk",
  })
  void aBadSettingIsRefusedOnTheDriver(String name, String value, String explanation) {
    spark.conf().set(name, value);

    assertThatThrownBy(() -> DovetailSpark.run(spark, 1, engine -> 0))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith(name)
        .hasMessageContaining(explanation);
  }

  @Test
  void tooFewSlotsForTheChosenRanksAreExplained() {
    spark.conf().set("spark.dovetail.ranks", 3);

    assertThatThrownBy(() -> DovetailSpark.repartition(spark.range(1), 2, "id"))
        .hasMessageContainingAll("3 ranks", "2 task slots");
  }

  @Test
  void dynamicAllocationIsExplained() {
    var conf = spark.sparkContext().conf();
    // Without the second setting, Spark ignores the first in local mode.
    conf.set("spark.dynamicAllocation.enabled", "true");
    conf.set("spark.dynamicAllocation.testing", "true");
    try {
      assertThatThrownBy(() -> DovetailSpark.run(spark, 1, engine -> 0))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("spark.dynamicAllocation.enabled=false");
    } finally {
      conf.remove("spark.dynamicAllocation.enabled");
    }
  }

  @Test
  void aMissingPluginIsExplained() {
    var conf = spark.sparkContext().conf();
    conf.remove("spark.plugins");
    try {
      assertThatThrownBy(() -> DovetailSpark.run(spark, 1, engine -> 0))
          .hasMessageContaining("spark.plugins=" + DovetailPlugin.class.getName());
    } finally {
      conf.set("spark.plugins", DovetailPlugin.class.getName());
    }
  }
}
