package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.Executor;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.replay.QueryWork;
import dev.dovetail.sparklog.internal.replay.Scenario;
import dev.dovetail.sparklog.internal.replay.TaskWork;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds why ready tasks did not run: no executor yet, a lost one, other queries, or a wait for
 * locality.
 */
final class SlotWaits {
  private SlotWaits() {}

  static Optional<Suspect> executorStart(QueryWork workload, List<StageModel> stages) {
    long first = stages.get(0).stage.submitted();
    List<Executor> late = workload.addedAfter(first);
    if (late.isEmpty()) {
      return Optional.empty();
    }
    long last = late.stream().mapToLong(Executor::added).max().orElseThrow();
    long earliest = late.stream().mapToLong(Executor::added).min().orElseThrow();
    StageModel most =
        Collections.max(
            stages,
            Comparator.comparingLong(
                stage -> Math.min(last, stage.stage.completed()) - stage.stage.submitted()));
    return Optional.of(
        new Suspect(
                SparkCause.EXECUTOR_START, (double) (last - first), Scenario::startExecutorsFirst)
            .in(most.stage)
            .says(
                "waited for executors to start",
                late.size() == 1
                    ? "Executor %s came %s after the first stage was submitted."
                        .formatted(late.get(0).id(), Suspect.time((double) (last - first)))
                    : "%s executors came after the first stage was submitted: the first of them after %s, the last after %s."
                        .formatted(
                            late.size(),
                            Suspect.time((double) (earliest - first)),
                            Suspect.time((double) (last - first))),
                late.get(0).releasable()
                    ? "Have them running before: raise spark.dynamicAllocation.initialExecutors, minExecutors or executorIdleTimeout, or keep spare nodes in the cluster."
                    : "The cluster was slow to start them: keep spare nodes, check the queue's quota, or make their image and jars smaller."));
  }

  /** For executors whose loss cost no work; {@link Retries} has the others. */
  static Optional<Suspect> executorLoss(QueryWork workload, List<StageModel> stages) {
    List<Executor> lost = workload.lostExecutors();
    if (lost.isEmpty()) {
      return Optional.empty();
    }
    QueryInfo info = workload.query.info();
    Executor first = Collections.min(lost, Comparator.comparingLong(Executor::removed));
    StageModel most =
        Collections.max(
            stages,
            Comparator.comparingLong(
                stage ->
                    stage.stage.completed() - Math.max(first.removed(), stage.stage.submitted())));
    return Optional.of(
        new Suspect(
                SparkCause.EXECUTOR_LOST,
                (double) (info.end() - first.removed()),
                Scenario::keepLostExecutors)
            .in(most.stage)
            .on(first)
            .says(
                "lacked the slots of "
                    + (lost.size() == 1
                        ? "an executor that was"
                        : lost.size() + " executors that were")
                    + " removed",
                "Executor %s on %s was removed %s after the %s began."
                    .formatted(
                        first.id(),
                        first.host(),
                        Suspect.time((double) (first.removed() - info.start())),
                        info.noun()),
                "Find in the cluster's log why it was removed. If for memory, raise spark.executor.memoryOverhead; if preempted, use nodes that are not, or keep spare ones."));
  }

  static Optional<Suspect> otherQueries(QueryWork workload, List<StageModel> stages) {
    if (!workload.hasOtherTasks()) {
      return Optional.empty();
    }
    QueryInfo info = workload.query.info();
    List<Task> others =
        workload.query.otherStages().stream().flatMap(stage -> stage.tasks().stream()).toList();
    double held =
        others.stream()
            .mapToDouble(
                task ->
                    (double)
                        (Math.min(info.end(), task.finish())
                            - Math.max(info.start(), task.launch())))
            .sum();
    StageModel most =
        Collections.max(
            stages,
            Comparator.comparingDouble(
                stage -> stage.stage.millis() - stage.taskMillis() / stage.slots));
    return Optional.of(
        new Suspect(
                SparkCause.OTHER_QUERIES,
                Math.min(held, (double) info.millis()),
                Scenario::removeOtherQueries)
            .in(most.stage)
            .says(
                "shared its slots with other queries",
                "%s of theirs held slots for %s meanwhile."
                    .formatted(Wording.count(others.size(), "task"), Suspect.time(held)),
                "Add executors, or run fewer queries at once. To put this one first, give it a pool with a higher weight under spark.scheduler.mode=FAIR."));
  }

  static Optional<Suspect> locality(List<StageModel> stages) {
    TaskCost delays = new TaskCost();
    TaskCost crowded = new TaskCost();
    for (StageModel stage : stages) {
      delays.add(
          stage, stage.work.tasks, work -> !work.isRetry() && work.waited() ? work.delay() : 0);
      if (stage.work.avoidedExecutors() > 0) {
        crowded.add(stage, stage.done, work -> (double) work.task.millis());
      }
    }
    if (delays.isEmpty() && crowded.isEmpty()) {
      return Optional.empty();
    }
    StageModel worst = (delays.millis() > crowded.millis() ? delays : crowded).worst();
    double longest = worst.work.tasks.stream().mapToDouble(TaskWork::delay).max().orElse(0);
    return Optional.of(
        new Suspect(
                SparkCause.LOCALITY_WAIT,
                delays.millis() + crowded.millis(),
                scenario -> {
                  delays.shortenDelays(scenario);
                  stages.stream()
                      .map(stage -> stage.work)
                      .filter(work -> work.avoidedExecutors() > 0)
                      .forEach(scenario::ignoreLocality);
                })
            .in(worst.stage)
            .estimated()
            .says(
                "left slots idle while its tasks waited",
                (worst.work.avoidedExecutors() > 0
                        ? Wording.count(worst.work.avoidedExecutors(), "executor")
                            + " with free slots got none of its tasks."
                        : "A task started up to "
                            + Suspect.time(longest)
                            + " after its slot was free.")
                    + " The repair assumes that reading the data from elsewhere costs no more.",
                "Spark waits for a slot near a task's data: lower spark.locality.wait, down to 0. If it is 0, see whether those executors were excluded or being stopped, or whether the driver paused."));
  }
}
