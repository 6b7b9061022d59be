package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.profile.Failure;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Matches the ranks' queries, and fails one without the others.
 *
 * <p>A rank tells all peers when it opens a query, when the query fails by its doing or finding,
 * and when it closes it. It waits for no answer. Once the query is over on a rank, that rank
 * ignores its operations. The loop calls it, but for {@link #join}.
 */
public final class Queries {
  /**
   * Flags of a QUERY_END frame. Without FAILED, a failure in it only says why the sender closed.
   */
  private static final int FAILED = 1;

  private static final int CLOSED = 2;

  private final JobRanks ranks;
  private final Links links;
  private final Directory directory;
  private final Memory memory;
  private final EngineListener listener;

  /** By a peer and its number, until that peer has closed it. */
  private final Map<Long, QueryScope> byPeer = new HashMap<>();

  // This object's lock guards the rest. Only the loop changes the epoch.
  private final NameOrder<QueryScope> names;
  private final ArrayDeque<QueryScope> unannounced = new ArrayDeque<>();
  private int epoch;
  private AtomicReference<@Nullable Failure> epochFailure = new AtomicReference<>();
  private int lastNumber;

  public Queries(
      JobRanks ranks, Links links, Directory directory, Memory memory, EngineListener listener) {
    this.ranks = ranks;
    this.links = links;
    this.directory = directory;
    this.memory = memory;
    this.listener = listener;
    this.names = new NameOrder<>(ranks.count());
  }

  /** On the user's thread: opens a query here. The loop will {@link #announce} it. */
  synchronized QueryScope join(int contextEpoch, String name, String traceContext) {
    QueryScope query;
    if (contextEpoch == epoch) {
      query = names.join(ranks.self(), name, () -> create(name, epoch));
      unannounced.add(query);
    } else {
      query = create(name, contextEpoch); // the lifecycle refuses its operations
    }
    lastNumber = lastNumber == Integer.MAX_VALUE ? 1 : lastNumber + 1;
    query.numbers[ranks.self()] = lastNumber;
    query.traceContext = traceContext;
    query.events.opened(ranks.self(), lastNumber, traceContext);
    return query;
  }

  /** Tells the peers of the queries that were opened here, in that order. Due at each tick. */
  synchronized void announce() {
    for (QueryScope query; (query = unannounced.poll()) != null; ) {
      query.announced = true;
      for (Link link : links.all()) {
        if (link.isInSameEpoch()) {
          ByteBuffer body = link.control(FrameType.QUERY, query.numbers[ranks.self()], 0);
          Bodies.putText(body, query.name);
          Bodies.putText(body, query.traceContext);
        }
      }
    }
  }

  /** Due before any other frame about a query. */
  void announce(QueryScope query) {
    if (!query.announced) {
      announce();
    }
  }

  /** Fails a query on every rank, unless it is over. */
  void fail(QueryScope query, Failure cause) {
    announce(query);
    if (query.takes(cause)) {
      Failure fitting = Bodies.truncate(cause);
      tell(query, FAILED, fitting);
      failHere(query, fitting);
    }
  }

  void close(QueryScope query) {
    announce(query);
    for (int i = 0; i < query.exchanges.size(); i++) {
      Exchange exchange = query.exchanges.get(i);
      Operation<?> local = exchange.local;
      if (local != null && exchange.isRunning()) {
        fail(query, closedBy(ranks.self(), query, " before " + local.shortTitle() + " had ended"));
        break;
      }
    }
    query.closedHere = true;
    tell(query, CLOSED | (query.failure == null ? 0 : FAILED), query.outcome());
    forgetExchanges(query);
  }

  /** Returns why an operation of a query cannot begin, if that is so. */
  @Nullable Failure refusal(QueryScope query) {
    return query.failure != null || !query.closedHere
        ? query.failure
        : closedBy(ranks.self(), query, "");
  }

  /** Fails the query of an operation that runs here, if a rank has closed it without that one. */
  void failIfClosedByPeer(QueryScope query, Exchange exchange) {
    Operation<?> local = exchange.local;
    for (int peer = 0; local != null && !exchange.isEnded() && peer < ranks.count(); peer++) {
      if (query.closed[peer] && !exchange.peers[peer].hasOpened()) {
        Failure before = query.closedAfter[peer];
        fail(
            query,
            before != null
                ? before
                : closedBy(peer, query, " and never started " + local.shortTitle()));
        return;
      }
    }
  }

  QueryScope find(int peer, int number) throws WireException {
    QueryScope query = byPeer.get(Directory.key(peer, number));
    if (query == null) {
      throw new WireException("a frame of query " + number + ", which is not open");
    }
    return query;
  }

  /** Handles QUERY and QUERY_END. */
  public void onFrame(Link link, FrameHeader header, ByteBuffer body) throws WireException {
    if (header.type == FrameType.QUERY) {
      onOpen(link.peer, header.operation, Bodies.getText(body), Bodies.getText(body));
      return;
    }
    QueryScope query = find(link.peer, header.operation);
    Failure cause = body.hasRemaining() ? Bodies.getFailure(body, ranks.count()) : null;
    if (cause != null && (header.argument & FAILED) != 0 && query.takes(cause)) {
      failHere(query, cause);
    }
    if ((header.argument & CLOSED) != 0) {
      byPeer.remove(Directory.key(link.peer, header.operation));
      query.closed[link.peer] = true;
      query.closedAfter[link.peer] = cause;
      if (!query.isOver() && !query.exchanges.isEmpty()) {
        List.copyOf(query.exchanges).forEach(exchange -> failIfClosedByPeer(query, exchange));
      }
    }
  }

  /** The engine has failed, reset or closed, which its open queries then give as their outcome. */
  synchronized void endAll(Failure cause) {
    epochFailure.compareAndSet(null, cause);
  }

  /** Forgets the last epoch's queries. */
  synchronized void beginEpoch(int number) {
    epoch = number;
    epochFailure = new AtomicReference<>();
    names.clear();
    unannounced.clear();
    byPeer.clear();
  }

  private void onOpen(int peer, int number, String name, String traceContext) throws WireException {
    if (number <= 0 || byPeer.containsKey(Directory.key(peer, number))) {
      throw new WireException("query " + number + " opened twice, or out of range");
    }
    QueryScope query;
    synchronized (this) {
      query = names.join(peer, name, () -> create(name, epoch));
    }
    byPeer.put(Directory.key(peer, number), query);
    query.numbers[peer] = number;
    query.events.opened(peer, number, traceContext);
  }

  private QueryScope create(String name, int inEpoch) {
    Account account = new Account(memory);
    return new QueryScope(
        name,
        inEpoch,
        epochFailure,
        ranks.count(),
        account,
        listener.querySeen(name, inEpoch, account));
  }

  private void failHere(QueryScope query, Failure cause) {
    query.events.failed(cause);
    query.inboxes().forEach(inbox -> inbox.close(cause));
    query.failure = cause;
    forgetExchanges(query);
  }

  /** Those that run here are forgotten as they end. */
  private void forgetExchanges(QueryScope query) {
    if (!query.exchanges.isEmpty()) {
      for (Exchange exchange : List.copyOf(query.exchanges)) {
        exchange.stop();
        directory.removeIfDone(exchange);
      }
      query.names.clear();
    }
  }

  private void tell(QueryScope query, int flags, @Nullable Failure cause) {
    for (Link link : links.all()) {
      if (query.announced && query.epoch == epoch && link.isInSameEpoch()) {
        ByteBuffer body = link.control(FrameType.QUERY_END, query.numbers[ranks.self()], flags);
        if (cause != null) {
          Bodies.putFailure(body, cause);
        }
      }
    }
  }

  private Failure closedBy(int rank, QueryScope query, String detail) {
    return ranks.blame(Failure.Kind.CANCELLED, rank, "closed " + query.title() + detail);
  }
}
