package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.StagePlan;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.replay.TaskWork;
import java.util.List;
import java.util.Optional;

/** Finds stages that spilled. Spark does not time a spill, so its cost is an estimate. */
final class Spill {
  /** To write, read back and merge; tests/benchmarks/run spark-verdict checks these three. */
  private static final double NANOS_PER_BYTE = 0.8;

  private static final double NANOS_PER_RECORD = 100;

  /** A hash aggregate that spills also sorts what it otherwise would not. */
  private static final double NANOS_PER_AGGREGATED_RECORD = 800;

  /** Spark does not count spilled records, and each takes at least this in memory. */
  private static final long LEAST_RECORD_BYTES = 48;

  /**
   * A task's time off the CPU beyond this share is put down to the disk, at no less than this rate.
   */
  private static final double USUAL_IDLE_SHARE = 0.25;

  private static final double LEAST_DISK_BYTES_PER_MILLI = 25_000;
  private static final double MOST_CPU_SHARE = 0.6;

  private Spill() {}

  private static double millis(TaskWork work, StagePlan plan) {
    TaskMetrics task = work.task.metrics();
    long records = Math.min(task.records(), task.memorySpilledBytes() / LEAST_RECORD_BYTES);
    double computing =
        (NANOS_PER_BYTE * task.memorySpilledBytes()
                + (plan.spiller().contains("Aggregate")
                        ? NANOS_PER_AGGREGATED_RECORD
                        : NANOS_PER_RECORD)
                    * records)
            / 1e6;
    double idle =
        (1 - USUAL_IDLE_SHARE) * task.runMillis()
            - task.cpuMillis()
            - task.gcMillis()
            - task.fetchWaitMillis();
    return Math.min(MOST_CPU_SHARE * task.cpuMillis(), computing)
        + Math.max(0, Math.min(idle, task.diskSpilledBytes() / LEAST_DISK_BYTES_PER_MILLI));
  }

  /**
   * Returns words on the spilling of a query in which it seems to cost little, if there was any.
   */
  static Optional<String> mention(SparkQuery query) {
    long bytes =
        query.stages().stream().mapToLong(stage -> stage.sum(TaskMetrics::diskSpilledBytes)).sum();
    return bytes == 0
        ? Optional.empty()
        : Optional.of("it spilled " + Wording.bytes((double) bytes));
  }

  /** Returns whether some tasks account for all of a stage's spilling. */
  static boolean isOnlyIn(StageModel stage, List<TaskWork> tasks) {
    long spilled = tasks.stream().mapToLong(work -> work.task.metrics().diskSpilledBytes()).sum();
    return spilled > 0 && spilled == stage.stage.sum(TaskMetrics::diskSpilledBytes);
  }

  static Optional<Suspect> find(SparkQuery query, List<StageModel> stages) {
    TaskCost cost = new TaskCost();
    for (StageModel stage : stages) {
      if (stage.stage.sum(TaskMetrics::diskSpilledBytes) > 0) {
        cost.add(stage, stage.done, work -> millis(work, stage.stage.plan()));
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
