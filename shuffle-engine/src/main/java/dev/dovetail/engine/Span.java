package dev.dovetail.engine;

import dev.dovetail.engine.internal.telemetry.operator.OperatorCall;
import dev.dovetail.engine.internal.telemetry.operator.OperatorTree;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Distribution;
import dev.dovetail.stats.Timer;

/**
 * A piece of the program's own work in a {@link Query}, such as a scan or a join. Spans of one name
 * under one parent are added up. Any thread may call it, and any may close it.
 *
 * <p>While it is open it is the current span of the thread that opened it. Spans, operations and
 * memory that this thread begins in the query belong to it. Once it or its query is closed, methods
 * other than {@link #close} throw {@link IllegalStateException}.
 */
public final class Span implements AutoCloseable {
  private final Query query;
  private final OperatorTree tree;
  private final OperatorCall call;

  Span(Query query, OperatorTree tree, OperatorCall call) {
    this.query = query;
    this.tree = tree;
    this.call = call;
  }

  /** Opens a span inside this one, on the calling thread, which need not be this one's. */
  public Span span(String name) {
    return query.open(call, name);
  }

  /** Adds to the rows that it has produced. */
  public void addRows(long rows) {
    tree.add(call, notNegative(rows), 0);
  }

  /** Adds to the bytes that it has produced. */
  public void addBytes(long bytes) {
    tree.add(call, 0, notNegative(bytes));
  }

  /** Records a value for the rank, the query and this span. */
  public void record(Distribution distribution, long value) {
    tree.shareOf(call).record(distribution, value);
  }

  /** Records a duration for the rank, the query and this span. */
  public void record(Timer timer, long nanos) {
    tree.shareOf(call).record(timer, nanos);
  }

  /** Adds an amount for the rank, the query and this span. */
  public void add(Counter counter, long amount) {
    tree.shareOf(call).add(counter, amount);
  }

  /** Ends it; later calls do nothing. Spans inside it stay open. */
  @Override
  public void close() {
    query.end(call);
  }

  private static long notNegative(long amount) {
    if (amount < 0) {
      throw new IllegalArgumentException("rows and bytes cannot be negative: " + amount);
    }
    return amount;
  }
}
