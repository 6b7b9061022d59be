package dev.dovetail.sparklog.internal.model;

import java.util.List;
import java.util.function.ToLongFunction;

/**
 * One attempt at a stage.
 *
 * @param completed for one that still runs, the latest instant known
 * @param repeated whether it computed again what an earlier attempt had finished
 * @param missingTasks those of which no end was seen, although the stage succeeded
 * @param tasks every attempt at them
 * @param measuredTraffic empty if the sizes of the blocks that it read are not known
 */
public record Stage(
    int id,
    int attempt,
    String name,
    long submitted,
    long completed,
    State state,
    boolean repeated,
    int missingTasks,
    List<Task> tasks,
    StagePlan plan,
    List<ShuffleOutput> inputs,
    List<Traffic> measuredTraffic) {

  /** How an attempt ended. */
  public enum State {
    SUCCEEDED,
    FAILED,
    RUNNING
  }

  public long millis() {
    return completed - submitted;
  }

  /** Returns the id as Spark shows it, such as "3", or "3.1" for a later attempt. */
  public String number() {
    return id + (attempt == 0 ? "" : "." + attempt);
  }

  /** Returns the plan's main node, or without a plan the call site. */
  public String node() {
    return plan.main().isEmpty() ? name : plan.main();
  }

  public long sum(ToLongFunction<TaskMetrics> figure) {
    return tasks.stream().map(Task::metrics).mapToLong(figure).sum();
  }

  /** Returns one matrix for each shuffle that it read. */
  public List<Traffic> traffic() {
    return measuredTraffic.isEmpty() ? Traffic.estimate(inputs, tasks) : measuredTraffic;
  }
}
