package dev.dovetail.profile;

import dev.dovetail.profile.internal.text.QueryText;
import dev.dovetail.profile.internal.trace.MergedOperator;
import dev.dovetail.profile.internal.trace.OperatorData;
import dev.dovetail.profile.internal.trace.QueryData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.trace.SpanData;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** One query's operators, on the ranks that reported. Immutable, so any thread may use it. */
public final class QueryProfile {
  private final RunData run;
  private final MergedOperator root;

  QueryProfile(RunData run) {
    this.run = run;
    this.root = MergedOperator.of(run);
  }

  public String name() {
    return root.name;
  }

  /** Returns whether some rank had yet to close it. */
  public boolean isRunning() {
    return run.ranks().stream().anyMatch(rank -> query(rank).running());
  }

  /** Returns the query itself, as the root of its tree. */
  public OperatorProfile root() {
    return new OperatorProfile(root);
  }

  /** Returns the tree as text, with each figure's least, median and worst rank. */
  public String tree() {
    return QueryText.tree(root);
  }

  /** Returns each rank's first 1,024 spans and operations, parents before their children. */
  public List<SpanRecord> spans() {
    List<SpanRecord> records = new ArrayList<>();
    for (RankData rank : run.ranks()) {
      QueryData query = query(rank);
      for (int id = 0; id < query.spans().size(); id++) {
        SpanData span = query.spans().get(id);
        OperatorData operator = query.operators().get(span.operator());
        records.add(
            new SpanRecord(
                rank.rank(),
                id,
                span.parent(),
                operator.kind(),
                operator.name(),
                Instant.ofEpochSecond(0, span.start() + query.wallOffset()),
                Duration.ofNanos(span.nanos()),
                span.rows(),
                span.bytes(),
                span.failed()));
      }
    }
    return Collections.unmodifiableList(records);
  }

  /** Returns how many later ones count only in the operators' sums. */
  public long droppedSpans() {
    return run.ranks().stream().mapToLong(rank -> query(rank).droppedSpans()).sum();
  }

  /**
   * Returns the {@linkplain RankListener#traceContext trace contexts} by rank: those of the ranks
   * that reported, and of the lowest other rank that they had heard one from.
   */
  public SortedMap<Integer, String> traceContexts() {
    SortedMap<Integer, String> contexts = new TreeMap<>();
    run.ranks().forEach(rank -> contexts.putAll(query(rank).traceContexts()));
    return Collections.unmodifiableSortedMap(contexts);
  }

  private static QueryData query(RankData rank) {
    return Objects.requireNonNull(rank.query());
  }
}
