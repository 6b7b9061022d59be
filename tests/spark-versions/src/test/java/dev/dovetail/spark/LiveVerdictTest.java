package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dovetail.sparklog.internal.file.EventLog;
import dev.dovetail.sparklog.internal.output.SparkDocument;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Tuple2;

/** Ordinary queries on executor processes, with nothing of Dovetail's but the plugin. */
@Tag("smoke")
class LiveVerdictTest {
  private static final String FACTS =
      "(SELECT id, IF(id % 10 < 7, 0, id % 5000) k, hex(xxhash64(id)) pad FROM range(0, 300000, 1, 8))";

  /** Spark forgets a job as it ends, so each lasts until the plugin has surely heard of it. */
  private static final long TASK_MILLIS = 400;

  @TempDir static Path logs;

  private static LocalCluster cluster;
  private static final List<SparkListenerTaskEnd> ENDS = new CopyOnWriteArrayList<>();

  private final SparkSession spark = cluster.newSession();
  private final DriverClient driver = new DriverClient(spark);

  @BeforeAll
  static void start() throws IOException {
    cluster =
        new LocalCluster(
            Map.of(
                "spark.dovetail.slow.query", "1s",
                "spark.shuffle.readHostLocalDisk", "false",
                "spark.sql.autoBroadcastJoinThreshold", "-1",
                "spark.sql.shuffle.partitions", "40",
                "spark.eventLog.enabled", "true",
                "spark.eventLog.dir", logs.toString()));
    cluster
        .newSession()
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd end) {
                ENDS.add(end);
              }
            });
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void registerFunctions() {
    UDF1<Long, Long> slowOnOne =
        id -> {
          Thread.sleep(SparkEnv.get().executorId().equals("1") ? 400 : 40);
          return id;
        };
    UDF1<Long, Long> pause =
        id -> {
          if (id % 20_000 == 0) {
            Thread.sleep(TASK_MILLIS / 2);
          }
          return id;
        };
    spark.udf().register("pause", pause, DataTypes.LongType);
    spark.udf().register("slow_on_one", slowOnOne, DataTypes.LongType);
  }

  @Test
  void aSlowExecutorIsNamedInTheLogThePageAndTheMetrics() throws IOException {
    Runnable query =
        () -> spark.sql("SELECT sum(slow_on_one(id)) FROM range(0, 120, 1, 40)").collectAsList();
    // The first run loads the classes.
    query.run();
    double before = driver.metric("dovetail_spark_task_seconds_count");
    try (LoggedLines log = new LoggedLines()) {
      JsonNode explained = driver.explain("planted", query);

      JsonNode finding = explained.at("/findings/0");
      assertThat(finding.path("cause").asText())
          .as(explained.toString())
          .isEqualTo("slow-executor");
      assertThat(finding.get("executor").asText()).isEqualTo("1");
      assertThat(finding.get("node").asText()).startsWith("HashAggregate");
      assertThat(log.messages)
          .anyMatch(message -> message.contains("planted\nVerdict: executor 1 on "));
    }
    assertThat(driver.get("/")).contains("Executor 1 on ");
    assertThat(new ObjectMapper().readTree(driver.get("/trace")).findValuesAsText("cat"))
        .contains("query", "stage", "task");
    assertThat(
            driver.metric(
                "dovetail_spark_verdict_saving_seconds_total{rank=\"0\",cause=\"slow-executor\",executor=\"1\""))
        .isPositive();
    assertThat(driver.metric("dovetail_spark_task_seconds_count"))
        .isGreaterThanOrEqualTo(before + 41);
  }

  @Test
  void theMatrixAgreesWithTheTasksUnderCoalescingAndASkewJoin() {
    spark.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "200k");
    spark.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "300k");
    spark.conf().set("spark.sql.adaptive.coalescePartitions.minPartitionSize", "1k");

    JsonNode query = explainJoin("skew join", "AQEShuffleRead coalesced and skewed");

    assertMatrices(query);
  }

  @Test
  void theMatrixAgreesWithTheTasksUnderALocalRead() {
    spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", "10m");

    assertMatrices(explainJoin("local read", "AQEShuffleRead local"));
  }

  @Test
  void aJobOutsideSqlHasAVerdictAndAMatrixToo() {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    List<Integer> numbers = IntStream.range(0, 50_000).boxed().toList();

    JsonNode job =
        driver.explain(
            "rdd",
            () ->
                context
                    .parallelize(numbers, 6)
                    .mapToPair(n -> new Tuple2<>(n % 7, n))
                    .groupByKey(5)
                    .foreachPartition(rows -> Thread.sleep(3 * TASK_MILLIS)));

    assertMatrices(job);
  }

  @Test
  void aQueryThatHangsShowsWhileItLasts() throws Exception {
    Thread query =
        new Thread(
            () -> {
              spark.sparkContext().setJobGroup("hung", "hangs", true);
              assertThatThrownBy(
                      () ->
                          spark
                              .range(1)
                              .foreachPartition(
                                  (ForeachPartitionFunction<Long>) rows -> Thread.sleep(600_000)))
                  .hasMessageContaining("cancelled");
            });
    query.start();

    await()
        .atMost(LocalCluster.PATIENCE)
        .until(() -> !driver.awaitQuery("hangs", "unfinished").get("stages").isEmpty());
    assertThat(driver.awaitQuery("hangs", "unfinished").get("health").asText())
        .isNotEqualTo("healthy");
    assertThat(driver.metric("dovetail_spark_query_running_seconds")).isPositive();
    spark.sparkContext().cancelJobGroup("hung");
    query.join();
    assertThat(driver.awaitQuery("hangs", "failed").get("verdict").asText()).contains("cancelled");
  }

  @Test
  void theEventLogGivesTheSameVerdictAsTheListener() {
    JsonNode live =
        driver.explain(
            "logged",
            () -> spark.sql("SELECT k, count(*) FROM " + FACTS + " GROUP BY k").collectAsList());
    // A job's end makes Spark flush the log.
    driver.explain("flush", () -> spark.range(1).count());

    await()
        .atMost(LocalCluster.PATIENCE)
        .untilAsserted(
            () -> {
              StringWriter text = new StringWriter();
              SparkDocument.write(EventLog.read(logs).orElseThrow(), text);
              assertThat(new ObjectMapper().readTree(text.toString()).get("queries"))
                  .filteredOn(query -> query.get("description").asText().equals("logged"))
                  .extracting(LiveVerdictTest::withoutShuffles)
                  .containsExactly(withoutShuffles(live));
            });
  }

  private static JsonNode withoutShuffles(JsonNode query) {
    return ((ObjectNode) query).without("shuffles");
  }

  private JsonNode explainJoin(String description, String planned) {
    Dataset<Row> rows =
        spark.sql(
            "SELECT max(pad), max(pause(f.id + d.k)) FROM "
                + FACTS
                + " f JOIN (SELECT id * 1 k FROM range(0, 5000, 1, 3)) d ON f.k = d.k");
    JsonNode query = driver.explain(description, rows::collectAsList);
    assertThat(rows.queryExecution().executedPlan().toString()).contains(planned);
    return query;
  }

  /**
   * Compares diagonals and columns with what tasks read, and the large shuffle's rows with what
   * they wrote.
   */
  private void assertMatrices(JsonNode query) {
    awaitListeners();
    Map<List<Object>, Long> cells = new HashMap<>();
    int readOnce = 0;
    for (JsonNode shuffle : query.get("shuffles")) {
      long[] rows = new long[shuffle.get("executors").size()];
      for (int from = 0; from < rows.length; from++) {
        for (int to = 0; to < rows.length; to++) {
          long bytes = shuffle.get("traffic_bytes").get(from).get(to).asLong();
          rows[from] += bytes;
          if (!shuffle.get("estimated").asBoolean()) {
            cells.merge(
                List.of(
                    shuffle.get("to_stage").asInt(),
                    shuffle.get("executors").get(to).asText(),
                    from == to),
                bytes,
                Long::sum);
          }
        }
      }
      int writer = shuffle.get("from_stage").asInt();
      boolean asWritten =
          IntStream.range(0, rows.length)
              .allMatch(
                  from -> {
                    long written =
                        sum(
                            writer,
                            shuffle.get("executors").get(from).asText(),
                            end -> end.taskMetrics().shuffleWriteMetrics().bytesWritten());
                    return Math.abs(rows[from] - written) <= 0.02 * written;
                  });
      readOnce +=
          asWritten && !shuffle.get("estimated").asBoolean() && Arrays.stream(rows).sum() > 100_000
              ? 1
              : 0;
    }
    assertThat(readOnce)
        .as("measured shuffles whose rows are what was written, of %s", query.get("shuffles"))
        .isEqualTo(1);
    cells.forEach(
        (key, bytes) ->
            assertThat((double) bytes)
                .as("%s", key)
                .isCloseTo(
                    (double)
                        sum(
                            (Integer) key.get(0),
                            (String) key.get(1),
                            end ->
                                (Boolean) key.get(2)
                                    ? end.taskMetrics().shuffleReadMetrics().localBytesRead()
                                    : end.taskMetrics().shuffleReadMetrics().remoteBytesRead()),
                    withinPercentage(2)));
  }

  private void awaitListeners() {
    try {
      spark.sparkContext().listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new AssertionError(e);
    }
  }

  private static long sum(int stage, String executor, ToLongFunction<SparkListenerTaskEnd> figure) {
    return ENDS.stream()
        .filter(end -> end.stageId() == stage && end.taskInfo().executorId().equals(executor))
        .mapToLong(figure)
        .sum();
  }
}
