package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.replay.StageWork;
import dev.dovetail.sparklog.internal.replay.TaskWork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds work that was done twice: failed tasks, lost output and repeated stages. */
final class Retries {
  private Retries() {}

  static Optional<Suspect> find(SparkQuery query, List<StageModel> stages) {
    TaskCost wasted = new TaskCost();
    TaskCost delays = new TaskCost();
    List<StageWork> resubmitted = new ArrayList<>();
    for (StageModel stage : stages) {
      List<TaskWork> tasks = stage.work.tasks;
      wasted.add(
          stage,
          tasks,
          work ->
              stage.stage.repeated() || work.task.isWasted()
                  ? (double) Math.max(1, work.task.millis())
                  : 0);
      delays.add(stage, tasks, work -> work.isRetry() || stage.stage.repeated() ? work.delay() : 0);
      if (stage.stage.attempt() > 0) {
        resubmitted.add(stage.work);
      }
    }
    if (wasted.isEmpty()) {
      return Optional.empty();
    }
    List<Task> failed = failedTasks(query.stages());
    String reason = commonest(failed, Task::failure);
    String executor = commonest(failed, Task::executor);
    boolean oneExecutor =
        query.executors().size() > 1
            && 2 * failed.stream().filter(task -> task.executor().equals(executor)).count()
                > failed.size();
    // A fetch fails on the executor that reads, which is not the one at fault.
    boolean blamed = oneExecutor && !reason.equals("FetchFailed");
    double millis =
        wasted.millis() + delays.millis() + resubmitted.stream().mapToLong(StageWork::gap).sum();
    return Optional.of(
        new Suspect(
                SparkCause.RETRIES,
                millis,
                scenario -> {
                  wasted.shorten(scenario);
                  scenario.keepLostExecutors();
                  delays.shortenDelays(scenario);
                  resubmitted.forEach(stage -> scenario.shortenGap(stage, (double) stage.gap()));
                })
            .in(wasted.worst().stage)
            .on(
                query.executors().stream()
                    .filter(each -> blamed && each.id().equals(executor))
                    .findAny()
                    .orElse(null))
            .says(
                "ran tasks again" + wasted.otherStages(),
                (failed.isEmpty()
                        ? "Output was lost, or tasks were killed"
                        : failures(failed) + (blamed ? ", mostly on executor " + executor : ""))
                    + (resubmitted.isEmpty()
                        ? ""
                        : "; " + Wording.count(resubmitted.size(), "stage attempt") + " followed")
                    + ". The work that was lost took "
                    + Suspect.time(wasted.millis())
                    + ".",
                advice(reason)));
  }

  /** Says where and how a query failed, as far as its tasks show. */
  static String describeFailure(SparkQuery query) {
    return query.stages().stream()
        .filter(
            stage -> stage.state() == Stage.State.FAILED && !failedTasks(List.of(stage)).isEmpty())
        .max(Comparator.comparingLong(Stage::completed))
        .map(stage -> "in " + Suspect.name(stage) + ", " + failures(failedTasks(List.of(stage))))
        .orElse("it was cancelled or failed in the driver, whose log has the cause");
  }

  /** Returns words on the failures of a query in which they cost little, if there were any. */
  static Optional<String> mention(SparkQuery query) {
    List<Task> failed = failedTasks(query.stages());
    return failed.isEmpty() ? Optional.empty() : Optional.of(failures(failed));
  }

  private static List<Task> failedTasks(List<Stage> stages) {
    return stages.stream()
        .flatMap(stage -> stage.tasks().stream())
        .filter(task -> task.outcome() == Task.Outcome.FAILED)
        .toList();
  }

  private static String failures(List<Task> failed) {
    String reason = commonest(failed, Task::failure);
    return Wording.count(failed.size(), "task attempt")
        + (failed.stream().allMatch(task -> task.failure().equals(reason))
            ? " failed with "
            : " failed, most often with ")
        + reason;
  }

  private static String commonest(List<Task> tasks, Function<Task, String> key) {
    return tasks.stream()
        .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse("");
  }

  private static String advice(String reason) {
    if (reason.contains("OutOfMemory")) {
      return "Raise spark.executor.memory, or make the tasks smaller with more partitions.";
    }
    return switch (reason) {
      case "", "ExecutorLostFailure", "FetchFailed" ->
          "Find in the cluster's log why executors were lost. If for memory, raise spark.executor.memoryOverhead; if preempted,"
              + " set spark.decommission.enabled and spark.storage.decommission.enabled, or use a shuffle service.";
      default ->
          "Read that exception in the executor's log. If one host causes it, set spark.excludeOnFailure.enabled=true.";
    };
  }
}
