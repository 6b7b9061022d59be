package dev.dovetail.benchmarks.spark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.dovetail.benchmarks.measure.Samples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Plants a slow executor, a hot key and spill in SQL queries, mends each, and compares the time
 * with the plugin's prediction. A cause that is not named first counts as a prediction of no
 * saving. The queries are drawn once and take turns, so that the warm-up compiles their generated
 * code.
 */
public final class PlantedCauses {
  private static final int WARM_UP_ROUNDS = 4;

  private static final class Score {
    final Samples errors = new Samples();
    final Samples savings = new Samples();
    int runs;
    int right;
  }

  private final Map<String, Score> scores = new LinkedHashMap<>();
  private final PinnedCluster cluster;
  private final SplittableRandom random;
  private final List<SqlJob> healthy;
  private final List<SqlJob> hashSpills;
  private final List<SqlJob> sortSpills;
  private final long skewedRows;

  private PlantedCauses(PinnedCluster cluster, long seed) {
    this.cluster = cluster;
    random = new SplittableRandom(seed);
    healthy = IntStream.range(0, 3).mapToObj(shape -> SqlJob.healthy(shape, random)).toList();
    hashSpills =
        IntStream.range(0, 2).mapToObj(shape -> SqlJob.spillingHashTable(shape, random)).toList();
    sortSpills =
        IntStream.range(0, 2).mapToObj(shape -> SqlJob.spillingSort(shape, random)).toList();
    skewedRows = random.nextLong(5_000_000, 7_000_000);
  }

  /** Takes the seed (default 1000) and the rounds (default 10). */
  public static void main(String[] args) throws Exception {
    try (PinnedCluster cluster = new PinnedCluster()) {
      new PlantedCauses(cluster, args.length > 0 ? Long.parseLong(args[0]) : 1000)
          .run(args.length > 1 ? Integer.parseInt(args[1]) : 10);
    }
  }

  private void run(int rounds) throws IOException, InterruptedException {
    for (int round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
      if (round == WARM_UP_ROUNDS) {
        scores.clear();
        System.out.println("-- warm");
      }
      slowExecutor(healthy.get(round % 3));
      hotKey(round % 2 == 0);
      spill("spill, hash table", hashSpills.get(round % 2));
      spill("spill, sort", sortSpills.get(round % 2));
    }
    executorCounts(rounds);
    scores.forEach(
        (name, score) ->
            System.out.printf(
                "%-20s right in %d of %d%s%n",
                name,
                score.right,
                score.runs,
                name.equals("healthy")
                    ? ""
                    : "; error in %% %s; measured saving in %% %s"
                        .formatted(score.errors, score.savings)));
  }

  private void slowExecutor(SqlJob job) throws IOException, InterruptedException {
    int executor = random.nextInt(PinnedCluster.EXECUTORS);
    List<Process> load = new ArrayList<>();
    JsonNode planted;
    try {
      for (int count = random.nextInt(2, 5); count > 0; count--) {
        load.add(cluster.loadCore(executor));
      }
      planted = cluster.explain(job);
    } finally {
      for (Process process : load) {
        process.destroyForcibly().waitFor();
      }
    }
    JsonNode mended = cluster.explain(job);
    boolean named = planted.at("/findings/0/executor").asText().equals(Integer.toString(executor));
    record(
        "slow executor",
        job,
        planted,
        named ? prediction(planted, "slow-executor") : MissingNode.getInstance(),
        mended);
    healthy(job, mended);
  }

  /** Spark splits the join's hot key; the window's is gone from the data. */
  private void hotKey(boolean join) throws IOException, InterruptedException {
    int hot = random.nextInt(75, 96);
    SqlJob job = join ? SqlJob.join(skewedRows, hot) : SqlJob.window(skewedRows, hot);
    JsonNode planted = cluster.explain(job);
    record(
        "hot key",
        job,
        planted,
        prediction(planted, "skew"),
        cluster.explain(join ? job.withSkewJoin() : SqlJob.window(skewedRows, 0)));
  }

  private void spill(String name, SqlJob job) throws IOException, InterruptedException {
    JsonNode planted = cluster.explain(job);
    JsonNode mended = cluster.explain(job.withMorePartitions());
    record(name, job, planted, prediction(planted, "spill"), mended);
    healthy(job, mended);
  }

  private void executorCounts(int rounds) throws IOException, InterruptedException {
    List<JsonNode> onTwo = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      onTwo.add(cluster.explain(healthy.get(round % 3)));
    }
    cluster.removeExecutor(1);
    // In a real cluster, the driver and the remaining executor would not gain that core.
    Process load = cluster.loadCore(1);
    try {
      compareWithOne(onTwo);
    } finally {
      load.destroyForcibly().waitFor();
    }
  }

  private void compareWithOne(List<JsonNode> onTwo) throws IOException, InterruptedException {
    for (int round = 0; round < onTwo.size(); round++) {
      SqlJob job = healthy.get(round % 3);
      JsonNode one = cluster.explain(job);
      JsonNode two = onTwo.get(round);
      record("half the executors", job, two, two.at("/half_executors/estimated_seconds"), one);
      record("twice the executors", job, one, one.at("/twice_executors/estimated_seconds"), two);
      healthy(job, one);
      healthy(job, two);
    }
  }

  private static JsonNode prediction(JsonNode query, String cause) {
    return query.at("/findings/0/cause").asText().equals(cause)
        ? query.at("/findings/0/seconds_after")
        : MissingNode.getInstance();
  }

  private void record(
      String name, SqlJob job, JsonNode before, JsonNode prediction, JsonNode after) {
    double took = before.get("seconds").asDouble();
    double predicted = prediction.asDouble(took);
    double measured = after.get("seconds").asDouble();
    Score score = count(name, prediction.isNumber());
    score.errors.add(100 * Math.abs(predicted / measured - 1));
    score.savings.add(100 * (1 - measured / took));
    System.out.printf(
        Locale.ROOT,
        "%-20s %-10s %6.2f s, predicted %6.2f s, then %6.2f s  %s%n",
        name,
        job.name(),
        took,
        predicted,
        measured,
        prediction.isNumber() ? "" : before.get("verdict").asText());
  }

  private void healthy(SqlJob job, JsonNode query) {
    boolean right = query.get("health").asText().equals("healthy");
    count("healthy", right);
    if (!right) {
      System.out.printf("%-20s %-10s %s%n", "healthy", job.name(), query.get("verdict").asText());
    }
  }

  private Score count(String name, boolean right) {
    Score score = scores.computeIfAbsent(name, any -> new Score());
    score.runs++;
    score.right += right ? 1 : 0;
    return score;
  }
}
