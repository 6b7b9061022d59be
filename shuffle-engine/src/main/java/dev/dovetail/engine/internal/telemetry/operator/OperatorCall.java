package dev.dovetail.engine.internal.telemetry.operator;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.profile.internal.trace.SpanData;
import org.jspecify.annotations.Nullable;

/** One span or operation, or the query itself. Its tree's lock guards it. */
public final class OperatorCall {
  final OperatorTree tree;
  final Operator operator;
  long start;

  /** Its place among the calls that the tree keeps, and its parent's; -1 if there is none. */
  final int position;

  private final int parent;
  long nanos;
  long waitingNanos;
  long rows;
  long bytes;
  boolean failed;

  /**
   * Read without the lock only to skip it in a thread's stack, where a stale value does no harm.
   */
  boolean ended;

  /** Among the tree's open calls. */
  @Nullable OperatorCall previous;

  @Nullable OperatorCall next;

  /** The span that was open before it on its thread. Only that thread touches it. */
  @Nullable OperatorCall outer;

  OperatorCall(OperatorTree tree, Operator operator, int position, int parent, long start) {
    this.tree = tree;
    this.operator = operator;
    this.position = position;
    this.parent = parent;
    this.start = start;
  }

  /** For the query and its operations, just after they are opened. */
  public void beganAt(long instant) {
    start = instant;
  }

  public Account account() {
    return operator.account;
  }

  SpanData toData(long now) {
    return new SpanData(
        parent,
        operator.position,
        start,
        ended ? nanos : now - start,
        waitingNanos,
        rows,
        bytes,
        failed);
  }
}
