package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.sparklog.internal.model.StagePlan;
import dev.dovetail.sparklog.internal.replay.Scenario;
import dev.dovetail.sparklog.internal.replay.StageWork;
import dev.dovetail.sparklog.internal.replay.Workload;
import java.util.Optional;

/** What a query would take on another number of executors of the same size. */
public record Scaling(int executors, double millis) {
  /** Leaves out every second executor. */
  static Optional<Scaling> half(Workload workload) {
    int count = workload.query.executors().size();
    Scenario scenario = new Scenario(workload);
    for (int executor = 1; executor < count; executor += 2) {
      scenario.setCopies(executor, 0);
    }
    return count < 2 ? Optional.empty() : of((count + 1) / 2, scenario);
  }

  static Optional<Scaling> twice(Workload workload) {
    int count = workload.query.executors().size();
    Scenario scenario = new Scenario(workload);
    for (int executor = 0; executor < count; executor++) {
      scenario.setCopies(executor, 2);
    }
    for (StageWork work : workload.stages) {
      StagePlan plan = work.stage().plan();
      int tasks = work.tasks.size();
      int slots = workload.slots(work.stage());
      // Adaptive execution merges partitions down to about one task for each slot.
      if (plan.coalesced()
          && tasks >= slots
          && tasks < 2 * slots
          && 2 * tasks <= plan.partitionsRead()) {
        work.tasks.forEach(task -> scenario.split(task, 2));
      }
    }
    return of(2 * count, scenario);
  }

  private static Optional<Scaling> of(int executors, Scenario scenario) {
    return scenario.replay().stream().mapToObj(millis -> new Scaling(executors, millis)).findAny();
  }
}
