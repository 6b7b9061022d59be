package dev.dovetail.profile.internal.verdict;

import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.MergedOperator;
import dev.dovetail.profile.internal.trace.OperatorData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.trace.StretchRow;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/**
 * The span in which one rank's own code took longest beyond a typical rank's. Spans of one name are
 * added up.
 */
record SlowSpan(String name, long extraNanos, long rows, long typicalRows) {
  /** Returns it, if it explains at least half of a delay. */
  static Optional<SlowSpan> explaining(RunData run, int rank, double delayNanos) {
    Map<String, SlowSpan> byName = new HashMap<>();
    for (RunData query : run.isQuery() ? List.of(run) : run.queries()) {
      if (query.missingRanks().isEmpty()
          && query.rankCount() > 1
          && (run.isQuery() || isInWindow(query.ranks().get(rank), run.ranks().get(rank)))) {
        addSpans(byName, MergedOperator.of(query), rank);
      }
    }
    return byName.values().stream()
        .max(Comparator.comparingLong(SlowSpan::extraNanos))
        .filter(span -> (double) span.extraNanos >= delayNanos / 2);
  }

  private static boolean isInWindow(RankData kept, RankData rank) {
    CallTrace trace = Objects.requireNonNull(rank.trace());
    long end = Objects.requireNonNull(kept.query()).start() + (long) (kept.seconds() * 1e9);
    return end - trace.stretches().get(0, StretchRow.START) > 0;
  }

  private static void addSpans(Map<String, SlowSpan> byName, MergedOperator node, int rank) {
    if (node.kind.equals(OperatorData.SPAN)) {
      long extra = ownNanos(node, rank) - typical(node, rank, peer -> ownNanos(node, peer));
      byName.merge(
          node.name,
          new SlowSpan(
              node.name,
              extra,
              node.on(rank).rows(),
              typical(node, rank, peer -> node.on(peer).rows())),
          (a, b) ->
              new SlowSpan(
                  a.name,
                  a.extraNanos + b.extraNanos,
                  a.rows + b.rows,
                  a.typicalRows + b.typicalRows));
    }
    node.children().forEach(child -> addSpans(byName, child, rank));
  }

  /** Returns a span's time outside its waits and its inner spans. */
  private static long ownNanos(MergedOperator node, int rank) {
    long nanos = node.on(rank).nanos() - node.on(rank).waitingNanos();
    for (MergedOperator child : node.children()) {
      OperatorData inner = child.on(rank);
      nanos -= inner.isOperation() ? 0 : inner.nanos() - inner.waitingNanos();
    }
    return Math.max(0, nanos);
  }

  private static long typical(MergedOperator node, int except, IntToLongFunction figure) {
    long[] others =
        node.byRank.keySet().stream()
            .filter(rank -> rank != except)
            .mapToLong(figure::applyAsLong)
            .sorted()
            .toArray();
    return others[(others.length - 1) / 2];
  }
}
