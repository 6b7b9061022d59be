package dev.dovetail.profile.internal.replay;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Picks the delays that are worth mending, and puts them in order. */
final class RepairPlan {
  /** A repair must save this share of the run, at least once the others are made. */
  private static final double LEAST_SHARE = 0.05;

  static final double LEAST_NANOS = 50e6;

  /** Each costs replays. A delay that more ranks share shows in the account of the time. */
  private static final int MAX_CANDIDATES = 12;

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
    Map<Set<Delay>, Double> known = new HashMap<>();
    ToDoubleFunction<Collection<Delay>> without =
        mended ->
            known.computeIfAbsent(
                Set.copyOf(mended), set -> length.applyAsDouble(graph.replay(set, operation)));
    List<Delay> large =
        graph.delays().stream()
            .filter(delay -> delay.culprit.rank() >= 0 && delay.nanos(operation) >= LEAST_NANOS)
            .sorted(Comparator.comparingDouble(delay -> -delay.nanos(operation)))
            .limit(MAX_CANDIDATES)
            .toList();
    if (large.isEmpty()) {
      return List.of();
    }
    double whole = without.applyAsDouble(List.of());
    double least = Math.max(LEAST_NANOS, LEAST_SHARE * whole);
    List<Delay> left = new ArrayList<>(large);
    left.removeIf(delay -> delay.nanos(operation) < least);
    // Each is tried with all the others mended, so that one hidden behind another shows.
    for (int i = left.size() - 1; i >= 0; i--) {
      double all = without.applyAsDouble(left);
      Delay tried = left.remove(i);
      if (without.applyAsDouble(left) - all >= least) {
        left.add(i, tried);
      }
    }
    List<Prediction> plan = new ArrayList<>();
    List<Delay> mended = new ArrayList<>();
    while (!left.isEmpty()) {
      double before = without.applyAsDouble(mended);
      Delay best =
          Collections.min(
              left,
              Comparator.comparingDouble(
                  next ->
                      without.applyAsDouble(
                          Stream.concat(mended.stream(), Stream.of(next)).toList())));
      left.remove(best);
      mended.add(best);
      long[] added = graph.accumulate(best, operation);
      plan.add(
          new Prediction(
              best.culprit,
              sections.stream()
                  .mapToDouble(section -> section.weight * (double) added[section.endNode()])
                  .sum(),
              whole - without.applyAsDouble(List.of(best)),
              before,
              without.applyAsDouble(mended),
              names.apply(operation == Graph.ALL ? best.mainOperation() : operation)));
    }
    return plan;
  }
}
