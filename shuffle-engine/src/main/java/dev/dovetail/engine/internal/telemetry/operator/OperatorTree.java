package dev.dovetail.engine.internal.telemetry.operator;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.profile.internal.trace.OperatorData;
import dev.dovetail.profile.internal.trace.QueryData;
import dev.dovetail.stats.Share;
import dev.dovetail.stats.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One query's operators on one rank, with their first calls. Any thread may call it. */
public final class OperatorTree {
  /** Further names share one operator for each kind, under the query. */
  private static final int MAX_OPERATORS = 256;

  private static final int MAX_CALLS = 1024;
  private static final int MAX_NAME_LENGTH = 256;
  private static final String OTHERS = "(others)";

  public final OperatorCall root;
  private final List<Operator> operators = new ArrayList<>(4);
  private final List<OperatorCall> calls = new ArrayList<>(4);
  private @Nullable OperatorCall newestOpen;
  private long droppedCalls;
  private boolean hasHadSpans;

  public OperatorTree(String name, Account account) {
    Operator query = new Operator(0, null, OperatorData.QUERY, name, account);
    operators.add(query);
    root = open(query, -1, 0);
  }

  /** The caller must {@linkplain OperatorCall#beganAt set its start} next. */
  public synchronized OperatorCall openOperation(OperatorCall parent, String kind, String name) {
    return open(operator(parent.operator, kind, name), parent.position, parent.start);
  }

  /** Adds to an open span. */
  public synchronized void add(OperatorCall span, long rows, long bytes) {
    requireOpen(span);
    span.rows += rows;
    span.bytes += bytes;
    span.operator.rows += rows;
    span.operator.bytes += bytes;
  }

  /** Returns where an open span's statistics go. */
  public synchronized Share shareOf(OperatorCall span) {
    requireOpen(span);
    Share share = span.operator.share;
    if (share == null) {
      share = span.operator.share = new Share();
    }
    return share;
  }

  public synchronized void addWaiting(OperatorCall call, long nanos) {
    call.operator.addWaiting(nanos);
  }

  /** Takes the operation's payload, its wait after the finish, and how much of that is new. */
  public synchronized void endOperation(
      OperatorCall call,
      long now,
      long bytes,
      long waitingNanos,
      long unaddedNanos,
      boolean failed) {
    call.bytes = bytes;
    call.waitingNanos = waitingNanos;
    call.failed = failed;
    call.operator.bytes += bytes;
    call.operator.addWaiting(unaddedNanos);
    end(call, now);
  }

  /** Does nothing to one that has ended. */
  public synchronized void end(OperatorCall call, long now) {
    if (call.ended) {
      return;
    }
    call.ended = true;
    call.nanos = Math.max(0, now - call.start);
    call.operator.nanos += call.nanos;
    if (call.previous != null) {
      call.previous.next = call.next;
    }
    if (call.next != null) {
      call.next.previous = call.previous;
    } else {
      newestOpen = call.previous;
    }
    call.previous = call.next = null;
  }

  /** Ends the query, and whatever is still open in it. */
  public synchronized void close(long now, boolean failed) {
    root.failed = failed;
    while (newestOpen != null) {
      end(newestOpen, now);
    }
  }

  /** Returns what was recorded through its spans. */
  public synchronized List<Snapshot> statistics() {
    List<Snapshot> snapshots = new ArrayList<>();
    for (Operator operator : operators) {
      if (operator.share != null) {
        snapshots.add(operator.share.snapshot());
      }
    }
    return snapshots;
  }

  /** Calls that are open count up to now. */
  public synchronized QueryData toData(
      int number, long now, long wallOffset, Map<Integer, String> traceContexts) {
    long[] openNanos = new long[operators.size()];
    for (OperatorCall call = newestOpen; call != null; call = call.previous) {
      openNanos[call.operator.position] += Math.max(0, now - call.start);
    }
    return new QueryData(
        number,
        !root.ended,
        wallOffset,
        operators.stream().map(operator -> operator.toData(openNanos[operator.position])).toList(),
        calls.stream().map(call -> call.toData(now)).toList(),
        droppedCalls,
        traceContexts);
  }

  /** Needs no lock, since a thread asks only about spans that it has opened itself. */
  public boolean hasHadSpans() {
    return hasHadSpans;
  }

  synchronized OperatorCall openSpan(OperatorCall parent, String name, long now) {
    requireOpen(parent);
    hasHadSpans = true;
    return open(operator(parent.operator, OperatorData.SPAN, name), parent.position, now);
  }

  private void requireOpen(OperatorCall call) {
    if (call.ended) {
      Operator closed = root.ended ? root.operator : call.operator;
      throw new IllegalStateException(closed.kind + " \"" + closed.name + "\" is closed");
    }
  }

  private OperatorCall open(Operator operator, int parent, long now) {
    boolean kept = calls.size() < MAX_CALLS;
    OperatorCall call = new OperatorCall(this, operator, kept ? calls.size() : -1, parent, now);
    if (kept) {
      calls.add(call);
    } else {
      droppedCalls++;
    }
    operator.calls++;
    call.previous = newestOpen;
    if (newestOpen != null) {
      newestOpen.next = call;
    }
    newestOpen = call;
    return call;
  }

  private Operator operator(Operator parent, String kind, String name) {
    Operator found = parent.child(kind, name);
    if (found != null) {
      return found;
    }
    if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
      throw new IllegalArgumentException(
          "a span's name has 1 to " + MAX_NAME_LENGTH + " characters, not " + name.length());
    }
    if (operators.size() < MAX_OPERATORS) {
      return addChild(parent, kind, name);
    }
    found = root.operator.child(kind, OTHERS);
    return found != null ? found : addChild(root.operator, kind, OTHERS);
  }

  private Operator addChild(Operator parent, String kind, String name) {
    Operator child = new Operator(operators.size(), parent, kind, name, parent.account.child());
    child.nextSibling = parent.firstChild;
    parent.firstChild = child;
    operators.add(child);
    return child;
  }
}
