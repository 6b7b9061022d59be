package dev.dovetail.profile.internal.trace;

import dev.dovetail.stats.Snapshot;

/**
 * One rank's sums for one node of a query's tree. Waiting and memory include the nodes below it.
 *
 * @param parent the position of an earlier node, or -1 for the query itself
 * @param kind {@link #QUERY}, {@link #SPAN} or an operation's kind
 * @param statistics what the program recorded through its spans
 */
public record OperatorData(
    int parent,
    String kind,
    String name,
    long calls,
    long nanos,
    long rows,
    long bytes,
    long waitingNanos,
    long spilledBytes,
    long peakBytes,
    Snapshot statistics) {
  public static final String QUERY = "query";
  public static final String SPAN = "span";

  public boolean isOperation() {
    return !kind.equals(QUERY) && !kind.equals(SPAN);
  }
}
