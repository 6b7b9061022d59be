package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.TaskFailureListener;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One rank reads many input partitions, and each frees what it holds as its own task would. */
@NeedsSpark4
class InputPartitionsTest {
  // Static, because tasks get copies of what their functions capture.
  private static final List<String> events = new CopyOnWriteArrayList<>();
  private static SparkSession application;

  private final SparkSession spark = application.newSession();

  @BeforeAll
  static void start() {
    application =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.plugins", DovetailPlugin.class.getName())
            .config("spark.ui.enabled", false)
            .config("spark.dovetail.attempts", 1)
            .config("spark.testing.memory", 32L << 20)
            .config("spark.testing.reservedMemory", 0)
            .config("spark.buffer.pageSize", "1m")
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    application.stop();
  }

  @BeforeEach
  void forgetEvents() {
    events.clear();
  }

  @Test
  void aShuffledHashJoinNeedsMemoryForOneHashTableAtATime() throws Exception {
    spark.conf().set("spark.sql.adaptive.enabled", false);
    spark.conf().set("spark.sql.shuffle.partitions", 40);
    Dataset<Row> keys = spark.range(0, 2_000, 1, 2).selectExpr("string(id) AS key");
    Dataset<Row> joined = keys.join(keys.hint("shuffle_hash"), "key");
    assertThat(joined.queryExecution().executedPlan().toString()).contains("ShuffledHashJoin");
    List<Row> expected = joined.collectAsList();

    try (var run = DovetailSpark.repartition(joined, 2, "key")) {
      assertThat(run.result().collectAsList())
          .hasSize(2_000)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void aPartitionsListenersRunLastFirstBeforeTheNextIsRead() throws Exception {
    Dataset<Long> input =
        oneRowInEachPartition(
            id -> {
              events.add("read " + id);
              onCompletion(context -> events.add("first " + id + " " + context.isCompleted()));
              onCompletion(context -> events.add("second " + id));
              return id;
            });

    DovetailSpark.repartition(input, 1, "value").close();

    assertThat(events)
        .containsExactly(
            "read 0", "second 0", "first 0 true", "read 1", "second 1", "first 1 true");
  }

  @Test
  void onlyThePartitionThatFailsIsToldOfTheFailure() {
    Dataset<Long> input =
        oneRowInEachPartition(
            id -> {
              TaskFailureListener failed =
                  (context, error) -> events.add("failure " + id + " " + error.getMessage());
              TaskContext.get().addTaskFailureListener(failed);
              onCompletion(context -> events.add("end " + id + " " + context.isFailed()));
              if (id == 1) {
                throw new IOException("planted");
              }
              return id;
            });

    assertThatThrownBy(() -> DovetailSpark.repartition(input, 1, "value"))
        .hasMessageContaining("planted");
    assertThat(events).containsExactly("end 0 false", "failure 1 planted", "end 1 true");
  }

  @Test
  void aListenerThatThrowsFailsTheCallAfterTheOthersRan() {
    Dataset<Long> input =
        oneRowInEachPartition(
            id -> {
              onCompletion(context -> events.add("end " + id));
              onCompletion(
                  context -> {
                    throw new IllegalStateException("cannot close");
                  });
              return id;
            });

    assertThatThrownBy(() -> DovetailSpark.repartition(input, 1, "value"))
        .hasMessageContaining("cannot close");
    assertThat(events).containsExactly("end 0");
  }

  private Dataset<Long> oneRowInEachPartition(MapFunction<Long, Long> function) {
    return spark.range(0, 2, 1, 2).map(function, Encoders.LONG());
  }

  private static void onCompletion(TaskCompletionListener listener) {
    TaskContext.get().addTaskCompletionListener(listener);
  }
}
