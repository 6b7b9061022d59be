package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.StagePlan;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.replay.TaskWork;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds stages with too few tasks to fill the slots, or with so many that starting them costs most.
 */
final class PartitionCounts {
  /** A split gives no task less than this, or less time, because each has a cost of its own. */
  private static final long LEAST_PIECE_RECORDS = 100_000;

  private static final long LEAST_PIECE_MILLIS = 200;

  private static final int WANTED_TASKS_PER_SLOT = 2;
  private static final int MANY_TASKS_PER_SLOT = 8;
  private static final double SHORT_TASK_MILLIS = 100;

  /** At most this much of a short task's run is taken to be the same for any amount of data. */
  private static final double MOST_FIXED_RUN_MILLIS = 10;

  private PartitionCounts() {}

  static Optional<Suspect> tooFew(StageModel model) {
    int tasks = model.done.size();
    if (tasks == 0
        || 4 * tasks > 3 * model.slots
        || model.stage.state() != Stage.State.SUCCEEDED
        || model.stage.attempt() > 0) {
      return Optional.empty();
    }
    // As many tasks as slots for each would be exact; a few for each slot are close.
    int wanted =
        model.slots % tasks == 0 ? model.slots / tasks : (4 * model.slots + tasks - 1) / tasks;
    List<TaskWork> large =
        model.done.stream().filter(work -> pieces(model, work, wanted) > 1).toList();
    if (large.isEmpty()) {
      return Optional.empty();
    }
    Stage stage = model.stage;
    TaskWork longest = Collections.max(large, Comparator.comparingLong(work -> work.task.millis()));
    long records = longest.task.metrics().records();
    return Optional.of(
        new Suspect(
                SparkCause.TOO_FEW_PARTITIONS,
                (double) longest.task.metrics().runMillis()
                    * (1 - 1.0 / pieces(model, longest, wanted)),
                scenario ->
                    large.forEach(work -> scenario.split(work, pieces(model, work, wanted))))
            .in(stage)
            .estimated()
            .says(
                "had only %s for %s"
                    .formatted(Wording.count(tasks, "task"), Wording.count(model.slots, "slot")),
                "Its longest task took %s%s, and the other slots had nothing of it to run."
                    .formatted(
                        Suspect.time((double) longest.task.millis()),
                        records == 0 ? "" : " for " + Wording.count(records, "record")),
                moreAdvice(stage, model.slots)));
  }

  /** Spark counts no records of an RDD that the program computes. */
  private static int pieces(StageModel stage, TaskWork work, int wanted) {
    TaskMetrics task = work.task.metrics();
    long byData =
        !stage.isCostly(work)
            ? task.records() / LEAST_PIECE_RECORDS
            : task.records() == 0 ? wanted : task.records() / StageModel.LEAST_COSTLY_RECORDS;
    return (int) Math.min(wanted, Math.min(byData, task.runMillis() / LEAST_PIECE_MILLIS));
  }

  private static String moreAdvice(Stage stage, int slots) {
    StagePlan plan = stage.plan();
    if (stage.sum(TaskMetrics::shuffleReadBytes) == 0) {
      return "Split the input into at least "
          + slots
          + " partitions: in range(), parallelize() or a JDBC source's numPartitions; for files, lower spark.sql.files.maxPartitionBytes or use a format that can be split. Or remove a coalesce(), or repartition() before the costly step.";
    } else if (plan.readsSinglePartition()) {
      return "All rows go to one partition: give the window a PARTITION BY, or remove the repartition(1) or the large limit.";
    } else if (plan.coalesced()) {
      return "Adaptive execution merged the partitions: lower spark.sql.adaptive.advisoryPartitionSizeInBytes and"
          + " spark.sql.adaptive.coalescePartitions.minPartitionSize. A key with few values needs a salt.";
    }
    return "Use at least "
        + slots
        + " partitions: in repartition() or coalesce() if the code sets the number, or else in spark.sql.shuffle.partitions.";
  }

  /** The repair pays each task's fixed cost for a few tasks a slot only. */
  static Optional<Suspect> tooMany(QueryInfo query, List<StageModel> stages) {
    TaskCost starts = new TaskCost();
    TaskCost delays = new TaskCost();
    for (StageModel stage : stages) {
      if (stage.done.size() >= MANY_TASKS_PER_SLOT * stage.slots
          && stage.medianMillis < SHORT_TASK_MILLIS) {
        double removed = 1 - (double) WANTED_TASKS_PER_SLOT * stage.slots / stage.done.size();
        double fixed = fixedMillis(stage);
        double delay =
            stage.done.stream()
                .filter(work -> !work.waited())
                .mapToDouble(TaskWork::delay)
                .average()
                .orElse(0);
        if (fixed + delay >= stage.medianMillis / 3) {
          starts.add(
              stage, stage.done, work -> removed * Math.min(SHORT_TASK_MILLIS, fixedMillis(work)));
          delays.add(
              stage, stage.done, work -> removed * Math.min(SHORT_TASK_MILLIS, work.delay()));
        }
      }
    }
    if (starts.isEmpty()) {
      return Optional.empty();
    }
    StageModel worst = starts.worst();
    Stage stage = worst.stage;
    return Optional.of(
        new Suspect(
                SparkCause.TOO_MANY_PARTITIONS,
                starts.millis() + delays.millis(),
                scenario -> {
                  starts.shorten(scenario);
                  delays.shortenDelays(scenario);
                })
            .in(stage)
            .estimated()
            .says(
                "had too many small tasks" + starts.otherStages(),
                "It ran %s on %s. The median one read %s and took %s, of which about %s does not depend on its data."
                    .formatted(
                        Wording.count(worst.done.size(), "task"),
                        Wording.count(worst.slots, "slot"),
                        Wording.bytes(
                            StageModel.median(
                                worst.done, work -> (double) work.task.metrics().bytes())),
                        Suspect.time(worst.medianMillis),
                        Suspect.time(fixedMillis(worst))),
                "Aim at about "
                    + WANTED_TASKS_PER_SLOT * worst.slots
                    + " tasks: "
                    + (query.description().startsWith("Listing leaf files")
                        ? "lower spark.sql.sources.parallelPartitionDiscovery.parallelism."
                        : stage.sum(TaskMetrics::shuffleReadBytes) == 0
                            ? "coalesce() the input, compact small files, or lower spark.sql.files.openCostInBytes."
                            : "lower spark.sql.shuffle.partitions or the number in repartition(), or set spark.sql.adaptive.enabled"
                                + " and spark.sql.adaptive.coalescePartitions.enabled.")));
  }

  private static double fixedMillis(StageModel stage) {
    return StageModel.median(stage.done, PartitionCounts::fixedMillis);
  }

  private static double fixedMillis(TaskWork work) {
    TaskMetrics task = work.task.metrics();
    // A record takes about a microsecond.
    return StageModel.startUpMillis(work)
        + Math.max(0, Math.min(MOST_FIXED_RUN_MILLIS, task.runMillis() - task.records() / 1e3));
  }
}
