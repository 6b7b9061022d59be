package dev.dovetail.profile.internal.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** Picks the delays that are worth mending, and puts them in order. */
final class RepairPlan {
  /** A repair must save this share of the run, at least once the others are made. */
  private static final double LEAST_SHARE = 0.05;

  static final double LEAST_NANOS = 50e6;

  private RepairPlan() {}

  /**
   * Plans the repairs of one operation, or of all.
   *
   * @param length takes the time of interest from the nodes' times
   * @param names of the operations
   */
  static List<Prediction> of(
      Graph graph,
      List<Section> sections,
      int operation,
      ToDoubleFunction<long[]> length,
      IntFunction<String> names) {
    List<Prediction> plan = new ArrayList<>();
    for (RepairOrder.Step<Delay> step :
        RepairOrder.of(
            graph.delays().stream().filter(delay -> delay.culprit.rank() >= 0).toList(),
            delay -> delay.nanos(operation),
            mended -> length.applyAsDouble(graph.replay(mended, operation)),
            LEAST_NANOS,
            LEAST_SHARE)) {
      Delay best = step.repair();
      long[] added = graph.accumulate(best, operation);
      plan.add(
          new Prediction(
              best.culprit,
              sections.stream()
                  .mapToDouble(section -> section.weight * (double) added[section.endNode()])
                  .sum(),
              step.savesNanos(),
              step.beforeNanos(),
              step.afterNanos(),
              names.apply(operation == Graph.ALL ? best.mainOperation() : operation)));
    }
    return plan;
  }
}
