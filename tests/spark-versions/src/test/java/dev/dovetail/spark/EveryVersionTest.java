package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.Reduction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The plugin loads on the driver and the executors, and each call works or is refused. */
@Tag("smoke")
class EveryVersionTest {
  private static LocalCluster cluster;

  private final SparkSession spark = cluster.newSession();
  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    cluster = new LocalCluster(Map.of("spark.dovetail.attempts", "1"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void sparkIsTheVersionThatWasAskedFor() {
    assertThat(spark.version()).isEqualTo(System.getProperty("spark.test.version"));
  }

  @Test
  void ranksMeetThroughThePluginAndShowInItsMetrics() throws Exception {
    SparkRun<List<Long>> run =
        DovetailSpark.run(
            spark,
            LocalCluster.SLOTS,
            engine -> engine.context().allReduce("sum", new long[] {1}, Reduction.SUM).await()[0]);

    assertThat(run.result()).containsExactly(4L, 4L, 4L, 4L);
    assertThat(cluster.metrics().values())
        .allSatisfy(executor -> assertThat(executor.get("wire-send")).isPositive());
    cluster.assertThatRanksLeftNothing();
  }

  @Test
  void aFailedRankIsStartedAgainAsTheSessionSays() {
    spark.conf().set("spark.dovetail.attempts", "2");
    String attempts = folder.toString();
    RankFunction<Object> failing =
        engine -> {
          throw new IOException("planted " + Files.createTempFile(Path.of(attempts), "try", ""));
        };

    assertThatThrownBy(() -> DovetailSpark.run(spark, 1, failing))
        .hasMessageContainingAll("rank 0", "planted");
    assertThat(folder.toFile().list()).hasSize(2);
  }

  @Test
  @NeedsSpark4
  void aRepartitionKeepsEveryRow() throws Exception {
    try (var run = DovetailSpark.repartition(spark.range(4), 3, "id")) {
      assertThat(run.result().collectAsList()).containsExactlyInAnyOrder(0L, 1L, 2L, 3L);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "spark.test.version", matches = "3\\..*")
  void aRepartitionIsRefusedBeforeAnyJobStarts() {
    Dataset<Long> input = spark.range(4);
    int nextJob = spark.sparkContext().dagScheduler().nextJobId().get();

    assertThatThrownBy(() -> DovetailSpark.repartition(input, 3, "id"))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("Spark " + spark.version(), "4.0 to 4.3");
    assertThat(spark.sparkContext().dagScheduler().nextJobId()).hasValue(nextJob);
  }
}
