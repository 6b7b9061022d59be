package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.engine.internal.event.QueryListener;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.profile.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One query as the protocol sees it, from the first rank's opening. Any thread may call its public
 * members.
 */
public final class QueryScope {
  public final String name;
  public final Account account;
  public final QueryListener events;
  final int epoch;
  final NameOrder<Exchange> names;

  /** Those that the directory still knows, in no order. */
  final List<Exchange> exchanges = new ArrayList<>(1);

  /** Operations that users have opened here and that have not ended. */
  final AtomicInteger running = new AtomicInteger();

  /** Each rank's number for it; 0 until that rank has opened it. */
  final int[] numbers;

  final boolean[] closed;

  /** By rank: what had failed there when it closed the query. */
  final @Nullable Failure[] closedAfter;

  String traceContext = "";
  boolean announced;
  volatile boolean closedHere;
  volatile @Nullable Failure failure;

  /** Why the operation failed that ended last, if it did. */
  volatile @Nullable Failure lastFailure;

  /** Why the engine failed, reset or closed in its epoch; shared by all queries of that. */
  private final AtomicReference<@Nullable Failure> epochFailure;

  private final List<Inbox> inboxes = new ArrayList<>(1);
  private int inboxesAfterPruning;

  QueryScope(
      String name,
      int epoch,
      AtomicReference<@Nullable Failure> epochFailure,
      int ranks,
      Account account,
      QueryListener events) {
    this.name = name;
    this.epoch = epoch;
    this.epochFailure = epochFailure;
    this.account = account;
    this.events = events;
    this.names = new NameOrder<>(ranks);
    this.numbers = new int[ranks];
    this.closed = new boolean[ranks];
    this.closedAfter = new Failure[ranks];
  }

  /** Returns how messages call it. */
  public String title() {
    return "query \"" + name + "\"";
  }

  /** Returns why none of its operations can succeed, if that is so. */
  public @Nullable Failure failure() {
    return failure;
  }

  /** Returns its failure, or else that of its last operation, or else the engine's. */
  public @Nullable Failure outcome() {
    Failure own = failure;
    own = own != null ? own : lastFailure;
    return own != null ? own : epochFailure.get();
  }

  /** Returns whether it takes no more operations. */
  boolean isOver() {
    return failure != null || closedHere;
  }

  /**
   * Returns whether a failure becomes its own. The first stands, but a rank that closed a shuffle
   * as an exception passed may still say what that was.
   */
  boolean takes(Failure cause) {
    Failure known = failure;
    return !closedHere
        && (known == null
            || (known.kind() == Failure.Kind.CANCELLED
                && cause.kind() == Failure.Kind.ABORTED
                && known.rank().equals(cause.rank())));
  }

  void add(Exchange exchange) {
    exchange.placeInQuery = exchanges.size();
    exchanges.add(exchange);
    synchronized (this) {
      if (inboxes.size() > 2 * inboxesAfterPruning + 8) {
        inboxes.removeIf(Inbox::isClosed);
        inboxesAfterPruning = inboxes.size();
      }
      inboxes.add(exchange.inbox);
    }
  }

  void remove(Exchange exchange) {
    if (exchange.placeInQuery >= 0) {
      Exchange last = exchanges.remove(exchanges.size() - 1);
      if (last != exchange) {
        last.placeInQuery = exchange.placeInQuery;
        exchanges.set(last.placeInQuery, last);
      }
      exchange.placeInQuery = -1;
    }
  }

  /** Returns its inboxes, oldest first, some of which may be closed. */
  synchronized List<Inbox> inboxes() {
    return new ArrayList<>(inboxes);
  }

  synchronized boolean hasOpenInbox() {
    for (int i = 0; i < inboxes.size(); i++) {
      if (!inboxes.get(i).isClosed()) {
        return true;
      }
    }
    return false;
  }

  void operationEnded(@Nullable Failure cause) {
    lastFailure = cause;
    running.decrementAndGet();
  }
}
