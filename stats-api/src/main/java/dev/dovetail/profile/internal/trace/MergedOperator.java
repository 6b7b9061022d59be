package dev.dovetail.profile.internal.trace;

import dev.dovetail.stats.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** One node of a query's tree on all ranks that reported. Nodes match by their path of names. */
public final class MergedOperator {
  /** A rank that never reached the node has zeros. */
  public final SortedMap<Integer, OperatorData> byRank = new TreeMap<>();

  public final String kind;
  public final String name;
  private final Map<List<String>, MergedOperator> children = new LinkedHashMap<>();

  private MergedOperator(String kind, String name, RunData run) {
    this.kind = kind;
    this.name = name;
    OperatorData unused = new OperatorData(-1, kind, name, 0, 0, 0, 0, 0, 0, 0, Snapshot.empty());
    run.ranks().forEach(rank -> byRank.put(rank.rank(), unused));
  }

  /** Returns the root, for a run that {@linkplain RunData#isQuery is a query}. */
  public static MergedOperator of(RunData run) {
    String name = Objects.requireNonNull(run.ranks().get(0).query()).name();
    MergedOperator root = new MergedOperator(OperatorData.QUERY, name, run);
    for (RankData rank : run.ranks()) {
      List<MergedOperator> nodes = new ArrayList<>();
      for (OperatorData data : Objects.requireNonNull(rank.query()).operators()) {
        MergedOperator node =
            nodes.isEmpty()
                ? root
                : nodes
                    .get(data.parent())
                    .children
                    .computeIfAbsent(
                        List.of(data.kind(), data.name()),
                        any -> new MergedOperator(data.kind(), data.name(), run));
        node.byRank.put(rank.rank(), data);
        nodes.add(node);
      }
    }
    return root;
  }

  public List<MergedOperator> children() {
    return List.copyOf(children.values());
  }

  public OperatorData on(int rank) {
    return Objects.requireNonNull(byRank.get(rank));
  }
}
