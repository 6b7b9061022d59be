package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.Rows;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** The parts of a graph's edges that one culprit added. */
final class Delay {
  static final int EDGE = 0;
  static final int NANOS = 1;
  static final int OPERATION = 2;

  final Culprit culprit;
  final Rows parts = new Rows(3);

  /** The weighted sum of its parts for each operation. */
  private final Map<Integer, Double> byOperation = new HashMap<>();

  Delay(Culprit culprit) {
    this.culprit = culprit;
  }

  void add(int edge, long nanos, int operation, double weight) {
    int row = parts.add();
    parts.set(row, EDGE, edge);
    parts.set(row, NANOS, nanos);
    parts.set(row, OPERATION, operation);
    if (culprit.rank() >= 0) {
      byOperation.merge(operation, weight * (double) nanos, Double::sum);
    }
  }

  void addAll(Delay other) {
    parts.addAll(other.parts);
    other.byOperation.forEach(
        (operation, nanos) -> byOperation.merge(operation, nanos, Double::sum));
  }

  /** Returns the sum of its parts, on the critical path or not, in one operation or in all. */
  double nanos(int operation) {
    return operation == Graph.ALL
        ? byOperation.values().stream().mapToDouble(n -> n).sum()
        : byOperation.getOrDefault(operation, 0.0);
  }

  /** Returns the operation in which it is largest. */
  int mainOperation() {
    return Collections.max(byOperation.entrySet(), Map.Entry.comparingByValue()).getKey();
  }
}
