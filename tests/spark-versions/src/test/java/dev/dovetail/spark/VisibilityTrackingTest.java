package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Spark can hide a stored block until the task that wrote it has succeeded. */
@NeedsSpark4
class VisibilityTrackingTest {
  @Test
  void theResultCanBeReadUntilItIsClosed() throws Exception {
    List<Long> ids = LongStream.range(0, 100).boxed().toList();
    try (var cluster =
        new LocalCluster(Map.of("spark.rdd.cache.visibilityTracking.enabled", "true"))) {
      SparkSession spark = cluster.newSession();
      for (String level : List.of("MEMORY_AND_DISK", "DISK_ONLY_2")) {
        spark.conf().set("spark.dovetail.storage.level", level);
        var run = DovetailSpark.repartition(spark.range(100), 6, "id");

        assertThat(run.result().collectAsList()).containsExactlyInAnyOrderElementsOf(ids);
        // One task reads the blocks of both executors.
        assertThat(run.result().coalesce(1).collectAsList())
            .containsExactlyInAnyOrderElementsOf(ids);

        run.close();
        await().atMost(LocalCluster.PATIENCE).until(() -> cluster.storedBlocks() == 0);
        assertThatThrownBy(() -> run.result().collectAsList())
            .hasMessageContaining("its SparkRun was closed");
      }
    }
  }
}
