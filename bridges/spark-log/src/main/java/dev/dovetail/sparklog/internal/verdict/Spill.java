package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.Query;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.replay.Work;
import java.util.List;
import java.util.Optional;

/** Finds stages that spilled. Spark does not time a spill, so its cost is an estimate. */
final class Spill {
  private static final double MILLIS_PER_DISK_BYTE = 1e3 / 150e6;
  private static final double MILLIS_PER_MEMORY_BYTE = 1e3 / 600e6;
  private static final double MOST_SHARE = 0.6;

  private Spill() {}

  static double millis(Work work) {
    TaskMetrics task = work.task.metrics();
    return Math.min(
        MOST_SHARE * StageModel.ownMillis(work),
        MILLIS_PER_DISK_BYTE * task.diskSpilledBytes()
            + MILLIS_PER_MEMORY_BYTE * task.memorySpilledBytes());
  }

  /** Returns whether some tasks account for all of a stage's spilling. */
  static boolean isOnlyIn(StageModel stage, List<Work> tasks) {
    long spilled = tasks.stream().mapToLong(work -> work.task.metrics().diskSpilledBytes()).sum();
    return spilled > 0 && spilled == stage.stage.sum(TaskMetrics::diskSpilledBytes);
  }

  static Optional<Suspect> find(Query query, List<StageModel> stages) {
    TaskCost cost = new TaskCost();
    for (StageModel stage : stages) {
      if (stage.stage.sum(TaskMetrics::diskSpilledBytes) > 0) {
        cost.add(stage, stage.done, Spill::millis);
      }
    }
    if (cost.isEmpty()) {
      return Optional.empty();
    }
    StageModel worst = cost.worst();
    Stage stage = worst.stage;
    long most =
        worst.done.stream()
            .mapToLong(work -> work.task.metrics().memorySpilledBytes())
            .max()
            .orElse(0);
    String partitions =
        stage.sum(TaskMetrics::shuffleReadBytes) == 0
            ? "lower spark.sql.files.maxPartitionBytes"
            : stage.plan().coalesced()
                ? "lower spark.sql.adaptive.advisoryPartitionSizeInBytes"
                : stage.plan().readsSinglePartition()
                    ? "give the window a PARTITION BY"
                    : "raise spark.sql.shuffle.partitions";
    return Optional.of(
        new Suspect(SparkCause.SPILL, cost.millis(), cost::shorten)
            .in(stage, stage.plan().spiller().isEmpty() ? stage.node() : stage.plan().spiller())
            .on(cost.culprit(query))
            .estimated()
            .says(
                "spilled to disk" + cost.otherStages(),
                "%s of its %s spilled %s, which was %s in memory. Spark does not time that; the estimate is %s of task time in all."
                    .formatted(
                        Wording.number(
                            worst.done.stream()
                                .filter(work -> work.task.metrics().diskSpilledBytes() > 0)
                                .count()),
                        Wording.count(worst.done.size(), "task"),
                        Wording.bytes((double) stage.sum(TaskMetrics::diskSpilledBytes)),
                        Wording.bytes((double) stage.sum(TaskMetrics::memorySpilledBytes)),
                        Suspect.time(cost.millis())),
                "Make the tasks smaller: %s. Or raise spark.executor.memory; up to %s more for each task would have held everything."
                    .formatted(partitions, Wording.bytes((double) most))));
  }
}
