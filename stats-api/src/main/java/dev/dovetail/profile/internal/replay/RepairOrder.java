package dev.dovetail.profile.internal.replay;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Chooses among repairs by replaying sets of them, whatever kind of run it is. */
public final class RepairOrder {
  /** A repair at its place in the order. */
  public record Step<T>(T repair, double savesNanos, double beforeNanos, double afterNanos)
      implements Saving {}

  /** Each costs replays. A cause that is more widely shared shows in the uses of the time. */
  private static final int MAX_CANDIDATES = 12;

  private RepairOrder() {}

  /**
   * Returns the repairs that are worth making, each time the one that then saves most.
   *
   * @param addedNanos the time that a repair's cause added, on the critical path or not
   * @param replay the run's length with some repairs made
   * @param leastShare of the run, which a repair must save at least once the others are made
   */
  public static <T> List<Step<T>> of(
      Collection<T> repairs,
      ToDoubleFunction<T> addedNanos,
      ToDoubleFunction<Set<T>> replay,
      double leastNanos,
      double leastShare) {
    Map<Set<T>, Double> known = new HashMap<>();
    ToDoubleFunction<Collection<T>> with =
        made -> known.computeIfAbsent(Set.copyOf(made), replay::applyAsDouble);
    List<T> large =
        repairs.stream()
            .filter(repair -> addedNanos.applyAsDouble(repair) >= leastNanos)
            .sorted(Comparator.comparingDouble(repair -> -addedNanos.applyAsDouble(repair)))
            .limit(MAX_CANDIDATES)
            .toList();
    if (large.isEmpty()) {
      return List.of();
    }
    double whole = with.applyAsDouble(List.of());
    double least = Math.max(leastNanos, leastShare * whole);
    List<T> left = new ArrayList<>(large);
    left.removeIf(repair -> addedNanos.applyAsDouble(repair) < least);
    // Each is tried with all the others made, so that one hidden behind another shows.
    for (int i = left.size() - 1; i >= 0; i--) {
      double all = with.applyAsDouble(left);
      T tried = left.remove(i);
      if (with.applyAsDouble(left) - all >= least) {
        left.add(i, tried);
      }
    }
    List<Step<T>> order = new ArrayList<>();
    List<T> made = new ArrayList<>();
    while (!left.isEmpty()) {
      double before = with.applyAsDouble(made);
      T best =
          Collections.min(
              left,
              Comparator.comparingDouble(
                  next ->
                      with.applyAsDouble(Stream.concat(made.stream(), Stream.of(next)).toList())));
      left.remove(best);
      made.add(best);
      order.add(
          new Step<>(
              best, whole - with.applyAsDouble(List.of(best)), before, with.applyAsDouble(made)));
    }
    return order;
  }
}
