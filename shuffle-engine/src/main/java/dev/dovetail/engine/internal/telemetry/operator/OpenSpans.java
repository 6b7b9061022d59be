package dev.dovetail.engine.internal.telemetry.operator;

import org.jspecify.annotations.Nullable;

/** Each thread's stack of open spans, of all queries of one rank. Any thread may call it. */
public final class OpenSpans {
  private static final class Stack {
    @Nullable OperatorCall top;
  }

  // One for each rank, since ranks that share a JVM may also share threads.
  @SuppressWarnings("ThreadLocalUsage")
  private volatile ThreadLocal<Stack> stacks = ThreadLocal.withInitial(Stack::new);

  /** Returns the calling thread's innermost open span of a query, or else the query itself. */
  public OperatorCall current(OperatorTree tree) {
    return tree.hasHadSpans() ? current(stacks.get(), tree) : tree.root;
  }

  /** Opens a span under a parent, or else under the calling thread's current one. */
  public OperatorCall open(
      OperatorTree tree, @Nullable OperatorCall parent, String name, long now) {
    Stack stack = stacks.get();
    OperatorCall current = current(stack, tree);
    OperatorCall span = tree.openSpan(parent == null ? current : parent, name, now);
    span.outer = stack.top;
    stack.top = span;
    return span;
  }

  /**
   * Takes ended spans off the calling thread's stack, through which they would keep the engine
   * alive.
   */
  public void trim() {
    Stack stack = stacks.get();
    stack.top = skipEnded(stack.top);
  }

  /**
   * Lets other threads drop their stacks, which hold the spans that they did not close themselves.
   */
  public void close() {
    stacks = ThreadLocal.withInitial(Stack::new);
  }

  /** Any thread may close a span, so ended ones are taken off here, where they are passed. */
  private static OperatorCall current(Stack stack, OperatorTree tree) {
    stack.top = skipEnded(stack.top);
    for (OperatorCall span = stack.top; span != null; span = span.outer) {
      span.outer = skipEnded(span.outer);
      if (span.tree == tree) {
        return span;
      }
    }
    return tree.root;
  }

  private static @Nullable OperatorCall skipEnded(@Nullable OperatorCall first) {
    OperatorCall span = first;
    while (span != null && span.ended) {
      span = span.outer;
    }
    return span;
  }
}
