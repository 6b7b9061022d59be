package dev.dovetail.profile.internal.replay;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Keeps the links that were slow call after call, or very slow once. A rank that loses its core for
 * a moment makes any of its links look slow in that call.
 */
final class SlowLinkFilter {
  private static final int LEAST_CALLS = 8;
  private static final double LEAST_DENSITY = 0.7;

  /** Fewer calls must each have been this much slower. */
  private static final double LARGE_NANOS = 100e6;

  /** By link and operation: the numbers of the calls in which it was slow. */
  private final Map<Culprit, Map<Integer, BitSet>> slowCalls = new HashMap<>();

  Culprit count(int from, int to, Call call) {
    Culprit link = new Culprit(Reason.SLOW_LINK, from, to);
    slowCalls
        .computeIfAbsent(link, any -> new HashMap<>())
        .computeIfAbsent(call.operation, any -> new BitSet())
        .set(call.number);
    return link;
  }

  /** Drops the other links' delays, and joins those of a rank with several slow links into one. */
  void apply(Graph graph, int ranks) {
    Map<Integer, List<Delay>> byEnd = new TreeMap<>();
    slowCalls.forEach(
        (link, calls) -> {
          for (int end : List.of(link.rank(), link.peer())) {
            byEnd.computeIfAbsent(end, any -> new ArrayList<>()).add(graph.delay(link));
          }
        });
    Set<Delay> dropped = new HashSet<>();
    byEnd.forEach(
        (end, delays) -> {
          double most =
              delays.stream().mapToDouble(delay -> delay.nanos(Graph.ALL)).max().orElse(0);
          long peers =
              delays.stream()
                  .filter(
                      delay ->
                          !dropped.contains(delay)
                              && delay.nanos(Graph.ALL) > most / 3
                              && lasts(delay, slowCalls.getOrDefault(delay.culprit, Map.of())))
                  .map(delay -> delay.culprit.rank() + delay.culprit.peer())
                  .distinct()
                  .count();
          if (peers > Math.max(1, (ranks - 1) / 2)) {
            delays.stream()
                .filter(dropped::add)
                .forEach(graph.delay(Culprit.of(Reason.SLOW_LINK, end))::addAll);
          }
        });
    slowCalls.forEach(
        (link, calls) -> {
          if (!lasts(graph.delay(link), calls)) {
            dropped.add(graph.delay(link));
          }
        });
    graph.delays().removeIf(dropped::contains);
  }

  private static boolean lasts(Delay delay, Map<Integer, BitSet> calls) {
    return calls.entrySet().stream()
        .anyMatch(
            entry ->
                delay.nanos(entry.getKey()) >= LARGE_NANOS * entry.getValue().cardinality()
                    || isDense(entry.getValue()));
  }

  /** Returns whether most of the slow calls came straight after another. */
  private static boolean isDense(BitSet calls) {
    int count = calls.cardinality();
    return count >= LEAST_CALLS
        && (double) calls.stream().filter(number -> calls.get(number - 1)).count()
            >= LEAST_DENSITY * count;
  }
}
