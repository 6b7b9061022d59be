package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.Executor;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.replay.Scenario;
import dev.dovetail.sparklog.internal.replay.TaskWork;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One kind of time within tasks, added up over the stages in which it was a large share. */
final class TaskCost {
  private final Map<TaskWork, Double> byTask = new LinkedHashMap<>();
  private final Map<StageModel, Double> byStage = new LinkedHashMap<>();

  /** Takes what a repair would take off each task of a stage. */
  void add(StageModel stage, List<TaskWork> tasks, ToDoubleFunction<TaskWork> millis) {
    for (TaskWork task : tasks) {
      double cost = millis.applyAsDouble(task);
      if (cost > 0) {
        byTask.put(task, cost);
        byStage.merge(stage, cost, Double::sum);
      }
    }
  }

  boolean isEmpty() {
    return byTask.isEmpty();
  }

  double millis() {
    return byStage.values().stream().mapToDouble(cost -> cost).sum();
  }

  StageModel worst() {
    return Collections.max(byStage.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** Returns words to follow a fault of the worst stage. */
  String otherStages() {
    return byStage.size() == 1
        ? ""
        : ", as did " + Wording.count(byStage.size() - 1L, "other stage");
  }

  /**
   * Returns the executor that had most of the cost and a small part of the stages' time, or null.
   */
  @Nullable Executor culprit(SparkQuery query) {
    double[] costs = new double[query.executors().size()];
    double[] times = new double[costs.length];
    byTask.forEach((task, cost) -> costs[task.executor] += cost);
    byStage
        .keySet()
        .forEach(
            stage ->
                stage.done.forEach(task -> times[task.executor] += (double) task.task.millis()));
    double cost = millis();
    double time = Arrays.stream(times).sum();
    for (int i = 0; i < costs.length; i++) {
      if (costs[i] > cost / 2 && costs[i] * (time - times[i]) > 3 * (cost - costs[i]) * times[i]) {
        return query.executors().get(i);
      }
    }
    return null;
  }

  void shorten(Scenario scenario) {
    byTask.forEach(scenario::shorten);
  }

  void shortenDelays(Scenario scenario) {
    byTask.forEach(scenario::shortenDelay);
  }
}
