package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.StagePlan;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.replay.TaskWork;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Finds the tasks that a stage waited for: those with most of its data, and those slow without. */
final class UnevenTasks {
  private static final double LEAST_SKEW_SLOWDOWN = 1.5;
  private static final int PIECES_PER_SLOT = 8;
  private static final double LEAST_TASK_SLOWDOWN = 4;
  private static final double LEAST_TASK_EXCESS_MILLIS = 1_000;
  private static final double MOST_SLOW_SHARE = 0.25;

  /** A slow task is held to take this many times the expected time once it is speculated. */
  private static final double SPECULATED_SLOWDOWN = 2.5;

  private UnevenTasks() {}

  private static List<TaskWork> skewed(StageModel stage) {
    return stage.done.stream()
        .filter(
            work ->
                stage.largeBy(work) != null
                    && work.task.millis() > LEAST_SKEW_SLOWDOWN * stage.medianMillis)
        .toList();
  }

  /** The repair spreads the large tasks' work and keeps its sum. */
  static Optional<Suspect> skew(SparkQuery query, StageModel stage) {
    List<TaskWork> large = skewed(stage);
    if (large.isEmpty()) {
      return Optional.empty();
    }
    TaskWork longest = Collections.max(large, Comparator.comparingLong(work -> work.task.millis()));
    StageModel.Measure measure = Objects.requireNonNull(stage.largeBy(longest));
    double piece =
        Math.max(
            1, stage.taskMillis() / Math.max(stage.done.size(), PIECES_PER_SLOT * stage.slots));

    return Optional.of(
        new Suspect(
                SparkCause.SKEW,
                large.stream().mapToDouble(work -> work.task.millis() - stage.medianMillis).sum(),
                scenario -> {
                  for (TaskWork work : large) {
                    scenario.split(work, (int) Math.ceil(work.task.millis() / piece));
                  }
                })
            .in(stage.stage)
            .on(query.executors().get(longest.executor))
            .says(
                "had more than its share of the data in "
                    + (large.size() == 1
                        ? "task " + longest.task.index()
                        : large.size() + " tasks"),
                "Task %s, on executor %s, %s %s, %s of the stage's, and took %s; the median task, %s and %s.%s"
                    .formatted(
                        longest.task.index(),
                        longest.task.executor(),
                        measure.verb(),
                        measure.amount((double) measure.of(longest)),
                        Wording.percent(measure.of(longest) / (measure.mean() * stage.done.size())),
                        Suspect.time((double) longest.task.millis()),
                        measure.amount(measure.median()),
                        Suspect.time(stage.medianMillis),
                        Spill.isOnlyIn(stage, large) ? " Only such tasks spilled." : ""),
                skewAdvice(stage.stage.plan(), longest.task.metrics(), measure)));
  }

  private static String skewAdvice(StagePlan plan, TaskMetrics task, StageModel.Measure measure) {
    if (measure.verb().equals("wrote")) {
      return "Some keys or rows multiply in a join or an explode: look for duplicate keys, or repartition the input of this stage by other columns.";
    } else if (task.shuffleReadBytes() < task.inputBytes() || task.readRecords() == 0) {
      return "The input is split unevenly: lower spark.sql.files.maxPartitionBytes, use a format that can be split, or repartition after reading.";
    } else if (!plan.isJoin()) {
      return "One key is likely hot, and more partitions do not split a key: salt it, filter out null keys, or aggregate before the shuffle.";
    }
    return (plan.adaptive()
            ? "Let Spark split the partition: keep spark.sql.adaptive.skewJoin.enabled on, and set"
                + " spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes and"
                + " spark.sql.adaptive.advisoryPartitionSizeInBytes well below this task's "
                + Wording.bytes((double) task.shuffleReadBytes())
                + "."
            : "Set spark.sql.adaptive.enabled and spark.sql.adaptive.skewJoin.enabled (Spark 3.0 and later).")
        + " Or salt the hot key, filter out null keys, or broadcast the smaller side.";
  }

  /** An executor's first tasks load its classes, and are not held against it. */
  static Optional<Suspect> slowTasks(SparkQuery query, StageModel stage, SlowExecutors executors) {
    ToDoubleFunction<TaskWork> expected =
        work ->
            Math.max(stage.medianMillis, stage.expectedMillis(work))
                * executors.slowdown(stage, work);
    List<TaskWork> slow =
        stage.work.tasks.stream()
            .filter(
                work ->
                    work.task.outcome() == Task.Outcome.SUCCEEDED
                        || work.task.outcome() == Task.Outcome.RUNNING)
            .filter(
                work ->
                    StageModel.ownMillis(work) > LEAST_TASK_EXCESS_MILLIS
                        && stage.largeBy(work) == null)
            .filter(work -> !stage.isCold(work))
            .filter(
                work ->
                    StageModel.ownMillis(work) > LEAST_TASK_SLOWDOWN * expected.applyAsDouble(work))
            .toList();
    if (slow.isEmpty()
        || stage.done.size() < 3
        || slow.size() > Math.max(1, MOST_SLOW_SHARE * stage.done.size())) {
      return Optional.empty();
    }
    ToDoubleFunction<TaskWork> excess =
        work -> StageModel.ownMillis(work) - SPECULATED_SLOWDOWN * expected.applyAsDouble(work);
    TaskWork longest = Collections.max(slow, Comparator.comparingDouble(excess));
    Task task = longest.task;
    boolean running = task.outcome() == Task.Outcome.RUNNING;
    boolean computed = 2 * task.metrics().cpuMillis() > task.millis();
    double piece = Math.max(1, stage.medianMillis);
    return Optional.of(
        new Suspect(
                SparkCause.SLOW_TASK,
                slow.stream().mapToDouble(excess).sum(),
                scenario -> {
                  for (TaskWork work : slow) {
                    if (computed) {
                      scenario.split(
                          work, (int) Math.min(stage.slots, Math.ceil(work.task.millis() / piece)));
                    } else {
                      scenario.shorten(work, excess.applyAsDouble(work));
                    }
                  }
                })
            .in(stage.stage)
            .on(query.executors().get(longest.executor))
            .estimated()
            .says(
                (running ? "still waits for " : "waited for ")
                    + (slow.size() == 1 ? "task " + task.index() : slow.size() + " slow tasks"),
                "Task %s, on executor %s, %s %s; the median task, %s. %s"
                    .formatted(
                        task.index(),
                        task.executor(),
                        running ? "has run for" : "took",
                        Suspect.time((double) task.millis()),
                        Suspect.time(stage.medianMillis),
                        running
                            ? "Its data is not known until it ends."
                            : "It had no more data than the others, and was on a CPU for "
                                + Suspect.time((double) task.metrics().cpuMillis())
                                + "."),
                running
                    ? "Take a thread dump of that executor in Spark's UI, and look for a hot key or a call that hangs."
                    : computed
                        ? "Its rows cost more than others: look for a join key with many matches or for input that is slow in a UDF, and spread those rows."
                        : "It waited for something outside Spark, such as storage, a service or a lock. If spark.speculation is off, turn it on to rerun such tasks on another host."));
  }
}
