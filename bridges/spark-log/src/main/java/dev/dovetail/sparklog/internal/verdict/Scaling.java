package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.replay.QueryWork;
import dev.dovetail.sparklog.internal.replay.Scenario;
import dev.dovetail.sparklog.internal.replay.StageWork;
import java.util.Optional;

/**
 * What a query would take on another number of executors of the same size.
 *
 * @param limit which stage has too few tasks to use them, or empty
 */
public record Scaling(int executors, double millis, String limit) {
  /** A shorter stage is not worth a mention. */
  private static final double LEAST_LIMIT_SHARE = 0.2;

  static Optional<Scaling> half(QueryWork workload) {
    int count = workload.executorCount();
    return count < 2 ? Optional.empty() : of((count + 1) / 2, new Scenario(workload), "");
  }

  static Optional<Scaling> twice(QueryWork workload) {
    Scenario scenario = new Scenario(workload);
    String limit = "";
    double longest = LEAST_LIMIT_SHARE * workload.query.info().millis();
    for (StageWork work : workload.stages) {
      Stage stage = work.stage();
      int tasks = work.tasks.size();
      int slots = workload.slots(stage);
      // Adaptive execution merges partitions down to about one task for each slot.
      if (stage.plan().coalesced()
          && tasks >= slots
          && tasks < 2 * slots
          && 2 * tasks <= stage.plan().partitionsRead()) {
        work.tasks.forEach(task -> scenario.split(task, 2));
      } else if (tasks <= slots && stage.millis() > longest) {
        longest = (double) stage.millis();
        limit = "stage " + stage.number() + " has only " + Wording.count(tasks, "task");
      }
    }
    return of(2 * workload.executorCount(), scenario, limit);
  }

  private static Optional<Scaling> of(int executors, Scenario scenario, String limit) {
    scenario.setExecutorCount(executors);
    return scenario.replay().stream()
        .mapToObj(millis -> new Scaling(executors, millis, limit))
        .findAny();
  }
}
