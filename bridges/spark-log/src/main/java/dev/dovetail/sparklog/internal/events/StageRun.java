package dev.dovetail.sparklog.internal.events;

import dev.dovetail.sparklog.internal.model.ShuffleOutput;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.StagePlan;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.model.Traffic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A stage attempt while its events arrive. */
final class StageRun {
  /** Tasks beyond it are counted, and the stage's queries are not replayed. */
  static final int MAX_TASKS = 500_000;

  final int id;
  final int attempt;
  String name = "";

  /** The RDD that it computes, which a skipped stage shares with the stage that did the work. */
  int rdd = -1;

  long submitted;
  long completed = Long.MAX_VALUE;
  boolean repeated;
  List<ShuffleOutput> inputs = List.of();
  List<Traffic> traffic = List.of();
  final Map<String, Long> writtenBytes = new HashMap<>();
  final Map<Long, Long> accumulators = new TreeMap<>();

  private final List<Task> ended = new ArrayList<>();
  private final Map<Long, Task> running = new LinkedHashMap<>();
  private final Set<Long> lostOutputs = new HashSet<>();
  private long lastFinish;
  private int expectedTasks;
  private Stage.State state = Stage.State.RUNNING;

  StageRun(int id, int attempt, long submitted) {
    this.id = id;
    this.attempt = attempt;
    this.submitted = submitted;
  }

  void describe(Event info) {
    name = info.text("Stage Name");
    rdd = rddOf(info);
    submitted = info.number("Submission Time", submitted);
    expectedTasks = (int) info.number("Number of Tasks");
  }

  static int rddOf(Event info) {
    return info.list("RDD Info", Event.class).stream()
        .mapToInt(rdd -> (int) rdd.number("RDD ID"))
        .max()
        .orElse(-1);
  }

  void add(Task task) {
    switch (task.outcome()) {
      case RUNNING -> running.put(task.id(), task);
      // Spark reports the end of such a task a second time.
      case OUTPUT_LOST -> lostOutputs.add(task.id());
      default -> {
        running.remove(task.id());
        lastFinish = Math.max(lastFinish, task.finish());
        if (ended.size() < MAX_TASKS) {
          ended.add(task);
        }
        if (task.outcome() == Task.Outcome.SUCCEEDED && task.metrics().shuffleWriteBytes() > 0) {
          writtenBytes.merge(task.executor(), task.metrics().shuffleWriteBytes(), Long::sum);
        }
      }
    }
  }

  void complete(long at, boolean failed) {
    completed = Math.max(submitted, at);
    state = failed ? Stage.State.FAILED : Stage.State.SUCCEEDED;
  }

  /** For a stage whose job has ended, in case the event of its own end is missing. */
  void completeIfAllTasksSucceeded() {
    if (state == Stage.State.RUNNING && expectedTasks > 0 && missingTasks() == 0) {
      complete(lastFinish, false);
    }
  }

  boolean succeeded() {
    return state == Stage.State.SUCCEEDED;
  }

  boolean isRunning() {
    return state == Stage.State.RUNNING;
  }

  int taskCount() {
    return ended.size();
  }

  boolean endedBefore(long instant) {
    return Math.max(completed, lastFinish) < instant;
  }

  /** Returns the attempts that held a slot in a period; those that still run end with it. */
  List<Task> tasksBetween(long start, long end) {
    List<Task> tasks = new ArrayList<>();
    for (Task task : lastFinish < start ? List.<Task>of() : ended) {
      if (task.finish() >= start && task.launch() <= end) {
        tasks.add(
            lostOutputs.contains(task.id())
                ? task.ending(task.finish(), Task.Outcome.OUTPUT_LOST, task.metrics())
                : task);
      }
    }
    for (Task task : running.values()) {
      if (task.launch() <= end && completed >= start) {
        tasks.add(task.ending(Math.min(completed, end), Task.Outcome.RUNNING, TaskMetrics.NONE));
      }
    }
    return tasks;
  }

  /** Returns it as it stands at an instant. */
  Stage at(long now, StagePlan plan) {
    return new Stage(
        id,
        attempt,
        name,
        submitted,
        Math.max(submitted, Math.min(completed, now)),
        state,
        repeated,
        succeeded() || ended.size() == MAX_TASKS ? missingTasks() : 0,
        tasksBetween(Long.MIN_VALUE, now),
        plan,
        inputs,
        traffic);
  }

  private int missingTasks() {
    // The same task of an earlier attempt, if it ends late, stands in for this attempt's.
    if (attempt > 0 && succeeded() && !ended.isEmpty()) {
      return 0;
    }
    long done =
        ended.stream()
            .filter(task -> task.outcome() == Task.Outcome.SUCCEEDED)
            .mapToInt(Task::index)
            .distinct()
            .count();
    return (int) Math.max(0, expectedTasks - done);
  }
}
