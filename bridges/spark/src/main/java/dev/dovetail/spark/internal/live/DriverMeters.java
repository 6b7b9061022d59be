package dev.dovetail.spark.internal.live;

import dev.dovetail.sparklog.internal.events.Latest;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.model.Traffic;
import dev.dovetail.sparklog.internal.verdict.SparkFinding;
import dev.dovetail.sparklog.internal.verdict.Verdict;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Timer;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** Records an application's figures in the driver's one {@link Statistics}. */
final class DriverMeters {
  private static final Metric QUERY =
      Metric.timer(
          "spark-query", "Length of a SQL execution or of a job outside one, by its verdict.");
  private static final Metric LONGEST_RUNNING =
      Metric.gauge(
          "spark-query-running",
          Unit.NANOSECONDS,
          "For how long the oldest open query or job has run.");
  private static final Metric SAVING =
      Metric.counter(
          "spark-verdict-saving",
          Unit.NANOSECONDS,
          "What mending a cause would have saved, each after the findings above it; an estimate.");
  private static final Metric TASK = Metric.timer("spark-task", "Length of a task attempt.");
  private static final Metric FAILURES =
      Metric.counter("spark-task-failures", Unit.COUNT, "Task attempts that failed.");
  private static final Metric GC =
      Metric.counter(
          "spark-task-gc",
          Unit.NANOSECONDS,
          "Collection pauses, counted once for each task that they stopped.");
  private static final Metric FETCH_WAIT =
      Metric.counter("spark-fetch-wait", Unit.NANOSECONDS, "Tasks' waits for shuffle data.");
  private static final Metric READ =
      Metric.counter(
          "spark-shuffle-read", Unit.BYTES, "Shuffle bytes that tasks read, local and remote.");
  private static final Metric WRITTEN =
      Metric.counter("spark-shuffle-write", Unit.BYTES, "Shuffle bytes that tasks wrote.");
  private static final Metric SPILLED =
      Metric.counter("spark-spill", Unit.BYTES, "Bytes that tasks spilled to disk.");
  private static final Metric TRAFFIC =
      Metric.counter(
          "spark-shuffle-traffic",
          Unit.BYTES,
          "Shuffle bytes by the executors that wrote and read them, of the stages that were measured.");

  /** Executors come and go, and their series stay. Further ones share one series. */
  private static final int MAX_SERIES = 4_096;

  private record ExecutorMeters(
      Timer task,
      Counter failures,
      Counter gc,
      Counter fetchWait,
      Counter read,
      Counter written,
      Counter spilled) {}

  final Statistics statistics = Statistics.create(MAX_SERIES);

  private final Map<String, ExecutorMeters> executors = new Latest<>(MAX_SERIES);

  void watchOpenQueries(LongSupplier oldestMillis) {
    Registration unused =
        statistics.gauge(
            LONGEST_RUNNING, Labels.none(), () -> nanos((double) oldestMillis.getAsLong()));
  }

  /** Only the listener's thread may call it. */
  void taskEnded(Task task) {
    if (task.outcome() == Task.Outcome.OUTPUT_LOST) {
      return;
    }
    ExecutorMeters meters = executors.computeIfAbsent(task.executor(), this::register);
    TaskMetrics metrics = task.metrics();
    meters.task.record(nanos((double) task.millis()));
    meters.failures.add(task.outcome() == Task.Outcome.FAILED ? 1 : 0);
    meters.gc.add(nanos((double) metrics.gcMillis()));
    meters.fetchWait.add(nanos((double) metrics.fetchWaitMillis()));
    meters.read.add(metrics.shuffleReadBytes());
    meters.written.add(metrics.shuffleWriteBytes());
    meters.spilled.add(metrics.diskSpilledBytes());
  }

  void shuffled(Traffic traffic) {
    List<String> names = traffic.executors();
    for (int writer = 0; writer < names.size(); writer++) {
      for (int reader = 0; reader < names.size(); reader++) {
        long bytes = traffic.bytes()[writer][reader];
        if (bytes > 0) {
          statistics
              .counter(TRAFFIC, Labels.of("writer", names.get(writer), "reader", names.get(reader)))
              .add(bytes);
        }
      }
    }
  }

  void judged(Verdict verdict) {
    statistics
        .timer(QUERY, Labels.of("health", EnumLabels.of(verdict.health())))
        .record(nanos((double) verdict.query().millis()));
    double before = verdict.replayMillis().orElse(0);
    for (SparkFinding finding : verdict.findings()) {
      statistics
          .counter(
              SAVING, Labels.of("cause", finding.cause().label(), "executor", finding.executor()))
          .add(nanos(Math.max(0, before - finding.millisAfter())));
      before = finding.millisAfter();
    }
  }

  private ExecutorMeters register(String executor) {
    Labels labels = Labels.of("executor", executor);
    return new ExecutorMeters(
        statistics.timer(TASK, labels),
        statistics.counter(FAILURES, labels),
        statistics.counter(GC, labels),
        statistics.counter(FETCH_WAIT, labels),
        statistics.counter(READ, labels),
        statistics.counter(WRITTEN, labels),
        statistics.counter(SPILLED, labels));
  }

  private static long nanos(double millis) {
    return Math.round(millis * 1e6);
  }
}
