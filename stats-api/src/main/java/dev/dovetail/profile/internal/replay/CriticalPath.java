package dev.dovetail.profile.internal.replay;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * The chain of steps and transfers that decided the run's length, and what its time was used for.
 */
public final class CriticalPath {
  /** A piece of the path on one rank, on the run's common clock; a transfer is at its receiver. */
  public record Piece(int rank, long start, long end, Use use) {}

  /** A smaller share would be written as 0%. */
  public static final double LEAST_SHOWN_SHARE = 0.005;

  private final Map<Use, Double> nanos = new EnumMap<>(Use.class);
  private final List<Piece> pieces = new ArrayList<>();

  /** Takes the rank of each node, or -1 for one that only joins others. */
  CriticalPath(Graph graph, List<Section> sections, IntUnaryOperator rankOf) {
    int[] critical = graph.criticalEdges();
    long[] times = graph.replay(List.of(), Graph.ALL);
    Map<Integer, Map<Use, Long>> parts = new HashMap<>();
    BitSet onPath = new BitSet();
    List<List<Integer>> paths = new ArrayList<>();
    for (Section section : sections) {
      List<Integer> path = new ArrayList<>();
      for (int edge = critical[section.endNode()];
          edge >= 0 && graph.start(edge) != section.firstNode;
          edge = critical[graph.start(edge)]) {
        path.add(edge);
        onPath.set(edge);
      }
      Collections.reverse(path);
      paths.add(path);
    }
    for (Delay delay : graph.delays()) {
      Use use = delay.culprit.reason().use;
      for (int row = 0; use != null && row < delay.parts.size(); row++) {
        int edge = delay.parts.getInt(row, Delay.EDGE);
        if (onPath.get(edge)) {
          parts
              .computeIfAbsent(edge, any -> new EnumMap<>(Use.class))
              .merge(use, delay.parts.get(row, Delay.NANOS), Long::sum);
        }
      }
    }
    for (int i = 0; i < sections.size(); i++) {
      Section section = sections.get(i);
      long origin = section.earliestStart();
      for (int edge : paths.get(i)) {
        Map<Use, Long> uses = parts.getOrDefault(edge, new EnumMap<>(Use.class));
        long attributed = uses.values().stream().mapToLong(Long::longValue).sum();
        uses.merge(graph.use(edge), Math.max(0, graph.nanos(edge) - attributed), Long::sum);
        uses.forEach((use, part) -> nanos.merge(use, section.weight * (double) part, Double::sum));
        int rank = rankOf.applyAsInt(graph.end(edge));
        if (rank >= 0 && graph.nanos(edge) > 0) {
          Use main = Collections.max(uses.entrySet(), Map.Entry.comparingByValue()).getKey();
          pieces.add(
              new Piece(
                  rank, origin + times[graph.start(edge)], origin + times[graph.end(edge)], main));
        }
      }
    }
  }

  /** Returns each use's share of the path, the largest first. */
  public Map<Use, Double> shares() {
    double whole = nanos.values().stream().mapToDouble(n -> n).sum();
    Map<Use, Double> shares = new LinkedHashMap<>();
    nanos.entrySet().stream()
        .filter(entry -> entry.getValue() > 0)
        .sorted(Map.Entry.<Use, Double>comparingByValue().reversed())
        .forEach(entry -> shares.put(entry.getKey(), entry.getValue() / whole));
    return shares;
  }

  /** Returns the pieces in order. They have gaps where a long run was not sampled. */
  public List<Piece> pieces() {
    return pieces;
  }
}
