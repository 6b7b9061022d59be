package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.Executor;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.replay.TaskWork;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the waits that Spark measures within tasks: for the collector, and for shuffle data. */
final class TaskWaits {
  /** Of a stage's task time, or of its time on one executor. Spark's UI flags GC from here on. */
  private static final double LEAST_SHARE = 0.1;

  /** What a well-sized heap still spends on GC. */
  private static final double USUAL_GC_SHARE = 0.05;

  private TaskWaits() {}

  static Optional<Suspect> gc(SparkQuery query, List<StageModel> stages) {
    TaskCost cost = cost(stages, TaskMetrics::gcMillis, USUAL_GC_SHARE);
    if (cost.isEmpty()) {
      return Optional.empty();
    }
    Executor culprit = cost.culprit(query);
    Suspect suspect =
        new Suspect(SparkCause.GC, cost.millis(), cost::shorten).in(cost.worst().stage).on(culprit);
    if (culprit != null) {
      suspect.subject("executor " + culprit.id() + ", in " + suspect.subject + ",");
    }
    return Optional.of(
        suspect.says(
            "paused for garbage collection" + (culprit == null ? cost.otherStages() : ""),
            "Pauses took %s of the stage's task time%s; the repair leaves %s."
                .formatted(
                    share(cost.worst(), culprit, TaskMetrics::gcMillis),
                    culprit == null ? "" : " there",
                    Wording.percent(USUAL_GC_SHARE)),
            "Raise spark.executor.memory or lower spark.executor.cores; cache less, or serialized; or allocate less in UDFs."));
  }

  static Optional<Suspect> fetch(SparkQuery query, List<StageModel> stages) {
    TaskCost cost = cost(stages, TaskMetrics::fetchWaitMillis, 0);
    if (cost.isEmpty()) {
      return Optional.empty();
    }
    Stage stage = cost.worst().stage;
    Executor culprit = cost.culprit(query);
    return Optional.of(
        new Suspect(SparkCause.FETCH_WAIT, cost.millis(), cost::shorten)
            .in(stage, stage.plan().reads().stream().findFirst().orElse(stage.node()))
            .on(culprit)
            .says(
                "waited for shuffle data" + cost.otherStages(),
                "Its tasks fetched %s from other executors, and waited for %s of their time%s."
                    .formatted(
                        Wording.bytes((double) stage.sum(TaskMetrics::remoteBytes)),
                        share(cost.worst(), culprit, TaskMetrics::fetchWaitMillis),
                        culprit == null
                            ? ""
                            : " on executor " + culprit.id() + ", far more than elsewhere"),
                culprit != null
                    ? "Measure the network of " + culprit.host() + "."
                    : "Check the network, and the disks and GC of the executors that wrote the data. Raise spark.reducer.maxSizeInFlight,"
                        + " or shuffle less: select fewer columns, or set spark.io.compression.codec=zstd."));
  }

  private static TaskCost cost(
      List<StageModel> stages, ToLongFunction<TaskMetrics> wait, double usualShare) {
    TaskCost cost = new TaskCost();
    for (StageModel stage : stages) {
      for (List<TaskWork> tasks :
          stage.done.stream().collect(Collectors.groupingBy(work -> work.executor)).values()) {
        double share = share(tasks, wait);
        if (share >= LEAST_SHARE) {
          double removed = (share - usualShare) / (1 - usualShare) / share;
          cost.add(stage, tasks, work -> removed * waited(work, wait));
        }
      }
    }
    return cost;
  }

  private static String share(
      StageModel stage, @Nullable Executor executor, ToLongFunction<TaskMetrics> wait) {
    return Wording.percent(
        share(
            stage.done.stream()
                .filter(work -> executor == null || work.task.executor().equals(executor.id()))
                .toList(),
            wait));
  }

  private static double share(List<TaskWork> tasks, ToLongFunction<TaskMetrics> wait) {
    return tasks.stream().mapToDouble(work -> waited(work, wait)).sum()
        / Math.max(1, tasks.stream().mapToLong(work -> work.task.millis()).sum());
  }

  private static double waited(TaskWork work, ToLongFunction<TaskMetrics> wait) {
    return (double) Math.min(work.task.millis(), wait.applyAsLong(work.task.metrics()));
  }
}
