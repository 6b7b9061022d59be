package dev.dovetail.profile;

import dev.dovetail.profile.internal.trace.MergedOperator;
import dev.dovetail.profile.internal.trace.OperatorData;
import dev.dovetail.stats.Snapshot;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One node of a query's tree: the query, or the spans or operations of one name under one parent.
 * Immutable, so any thread may use it.
 */
public final class OperatorProfile {
  /**
   * One rank's sums over the calls. Waiting, spill and memory include the nodes below.
   *
   * @param rows what the program added to a span
   * @param bytes the same, or the payload that this rank put into an operation
   * @param waitingSeconds for memory, for room to insert, and from each operation's finish to its
   *     end
   */
  public record Figures(
      long calls,
      double seconds,
      long rows,
      long bytes,
      double waitingSeconds,
      long spilledBytes,
      long peakBytes) {}

  private final MergedOperator node;

  OperatorProfile(MergedOperator node) {
    this.node = node;
  }

  /** Returns {@code query}, {@code span}, or an operation's kind such as {@code shuffle}. */
  public String kind() {
    return node.kind;
  }

  public String name() {
    return node.name;
  }

  /** Returns the nodes below it, in the order of first use. */
  public List<OperatorProfile> children() {
    return node.children().stream().map(OperatorProfile::new).toList();
  }

  /** Returns the figures of each rank that reported. */
  public SortedMap<Integer, Figures> byRank() {
    SortedMap<Integer, Figures> figures = new TreeMap<>();
    node.byRank.forEach(
        (rank, data) ->
            figures.put(
                rank,
                new Figures(
                    data.calls(),
                    data.nanos() / 1e9,
                    data.rows(),
                    data.bytes(),
                    data.waitingNanos() / 1e9,
                    data.spilledBytes(),
                    data.peakBytes())));
    return Collections.unmodifiableSortedMap(figures);
  }

  /** Returns what the program recorded through these spans, on all ranks together. */
  public Snapshot statistics() {
    return Snapshot.merge(node.byRank.values().stream().map(OperatorData::statistics).toList());
  }
}
