package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.event.OperationListener;
import dev.dovetail.engine.internal.inbox.Inboxes;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.profile.Failure;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Routes commands and frames to the shuffles and collectives of the present epoch. */
public final class Exchanges {
  private final JobRanks ranks;
  private final Lifecycle lifecycle;
  private final Links links;
  private final Inboxes inboxes;
  private final Backlog backlog;
  private final Directory directory;
  private final Openings openings;
  private final Queries queries;
  private final ExchangeFailures failures;
  private final LoopClock clock;
  private final EngineListener listener;
  private int lastId;

  public Exchanges(
      JobRanks ranks,
      Lifecycle lifecycle,
      Links links,
      Inboxes inboxes,
      Backlog backlog,
      Directory directory,
      Openings openings,
      Queries queries,
      ExchangeFailures failures,
      LoopClock clock,
      EngineListener listener) {
    this.ranks = ranks;
    this.lifecycle = lifecycle;
    this.links = links;
    this.inboxes = inboxes;
    this.backlog = backlog;
    this.directory = directory;
    this.openings = openings;
    this.queries = queries;
    this.failures = failures;
    this.clock = clock;
    this.listener = listener;
  }

  void open(Operation<?> operation) {
    Failure refusal = lifecycle.refusal(operation.epoch.number());
    QueryScope query = operation.query;
    if (refusal == null && query != null) {
      queries.announce(query);
      refusal = queries.refusal(query);
    }
    if (refusal != null) {
      operation.listener.operationRefused(operation.shape.kind(), refusal);
      if (query != null) {
        query.operationEnded(refusal);
      }
      operation.fail(refusal);
      return;
    }
    lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
    Exchange exchange =
        join(ranks.self(), lastId, query, operation.name, operation.shape, operation.account);
    directory.live.add(exchange);
    exchange.openHere(operation, lifecycle.epoch(), lastId);
    openings.announce(exchange, operation);
    operation.exchange = exchange;
    failures.onOpened(exchange, operation);
    if (query != null) {
      queries.failIfClosedByPeer(query, exchange);
    }
    if (operation.isCollective() && exchange.isRunning()) {
      for (Link link : links.all()) {
        exchange.contribute(link.peer, operation.contributionTo(link.peer));
      }
      exchange.finishHere(operation);
    }
  }

  void insert(Operation<?> operation, int owner, int partition, byte[] metadata, Block payload) {
    Exchange exchange = operation.exchange;
    if (exchange != null && exchange.isRunning()) {
      exchange.insert(owner, partition, metadata, payload);
    } else {
      if (owner != ranks.self()) {
        backlog.remove(owner, payload.size(), metadata.length);
      }
      payload.release();
    }
  }

  void finish(Operation<?> operation) {
    Exchange exchange = operation.exchange;
    if (exchange != null && exchange.isRunning()) {
      exchange.finishHere(operation);
    }
  }

  /** Handles the frames of an agreement about one operation. */
  public void onAgreement(Link link, FrameHeader header, ByteBuffer body) throws WireException {
    failures.onFrame(link, header, body);
  }

  /** Handles RELAY. */
  public void onRelay(Link link, ByteBuffer body) throws WireException {
    String name = Bodies.getText(body);
    OperationShape shape = OperationShape.readFrom(body);
    while (body.hasRemaining()) {
      Arrival arrival = Arrival.readFrom(body);
      if (arrival.rank() < 0
          || arrival.rank() >= ranks.count()
          || RankTree.toward(ranks.self(), arrival.rank()) != link.peer) {
        throw new WireException(
            "an arrival of rank " + arrival.rank() + ", which it does not relay");
      }
      var relayed = new Openings.Relayed(arrival, name, shape);
      if (openings.admit(relayed)) {
        onArrival(relayed);
      }
    }
  }

  public boolean wants(int peer, FrameHeader header) throws WireException {
    Exchange exchange = findRunning(peer, header.operation);
    if (exchange != null
        && (header.argument < 0 || header.argument >= exchange.shape.partitions())) {
      throw new WireException("a chunk for partition " + header.argument + ", which is none");
    }
    return exchange != null;
  }

  /** Takes ownership of a chunk. */
  public void receive(int peer, int operation, int partition, byte[] metadata, Block payload)
      throws WireException {
    Exchange exchange = findRunning(peer, operation);
    if (exchange == null) {
      payload.release();
    } else {
      exchange.receive(peer, partition, metadata, payload);
    }
  }

  public void onOpen(Link link, FrameHeader header, ByteBuffer body) throws WireException {
    long beganAt = Bodies.require(body, Long.BYTES).getLong();
    String name = Bodies.getText(body);
    OperationShape shape = OperationShape.readFrom(body);
    int flags = header.argument;
    QueryScope query =
        (flags & PeerState.IN_QUERY) == 0
            ? null
            : queries.find(link.peer, Bodies.require(body, Integer.BYTES).getInt());
    // Of a query that is over here, the peer has been told, or will be.
    if (query != null
        ? !query.isOver()
        : (flags & PeerState.RELAYED) == 0
            || openings.isNew(link.peer, Bodies.require(body, Integer.BYTES).getInt())) {
      openThere(link.peer, header.operation, flags, query, name, shape, beganAt);
    }
    for (Openings.Relayed relayed : openings.countOpen(link.peer)) {
      onArrival(relayed);
    }
  }

  private void onArrival(Openings.Relayed relayed) throws WireException {
    Arrival arrival = relayed.arrival();
    if (openings.isNew(arrival.rank(), arrival.sequence())) {
      int flags = PeerState.SENDS_TO_YOU | PeerState.HEARS_FROM_YOU | PeerState.RELAYED;
      openThere(
          arrival.rank(),
          arrival.id(),
          flags,
          null,
          relayed.name(),
          relayed.shape(),
          arrival.beganAt());
    }
    Exchange exchange = findRunning(arrival.rank(), arrival.id());
    if (exchange != null) {
      exchange.relay().add(arrival);
      exchange.advance();
    }
  }

  private void openThere(
      int peer,
      int id,
      int flags,
      @Nullable QueryScope query,
      String name,
      OperationShape shape,
      long beganAt)
      throws WireException {
    if (id <= 0 || directory.find(peer, id) != null) {
      throw new WireException("operation " + id + " opened twice, or out of range");
    }
    Exchange exchange = join(peer, id, query, name, shape, null);
    boolean endedBefore = exchange.isEnded();
    exchange.openThere(
        peer, id, flags, shape, links.to(peer).clockOffset.toLocal(beganAt, clock.now()));
    if (endedBefore) {
      directory.removeIfDone(exchange);
    } else if (!lifecycle.acceptsWork()) {
      exchange.stop();
    }
  }

  public void onFinish(Link link, FrameHeader header, ByteBuffer body) throws WireException {
    long chunks = Bodies.require(body, 3 * Long.BYTES).getLong();
    long bytes = body.getLong();
    Exchange exchange = findRunning(link.peer, header.operation);
    if (exchange != null) {
      exchange.finishThere(
          link.peer, chunks, bytes, link.clockOffset.toLocal(body.getLong(), clock.now()));
    }
  }

  private @Nullable Exchange findRunning(int peer, int id) {
    Exchange exchange = directory.find(peer, id);
    return exchange != null && exchange.isRunning() ? exchange : null;
  }

  /** Until this rank opens it, an exchange of a query has an account of its own. */
  private Exchange join(
      int rank,
      int id,
      @Nullable QueryScope query,
      String name,
      OperationShape shape,
      @Nullable Account account) {
    Exchange exchange =
        directory.join(
            rank,
            query,
            name,
            () ->
                create(
                    query,
                    name,
                    shape,
                    account == null && query != null ? query.account.child() : account));
    directory.number(rank, id, exchange);
    return exchange;
  }

  private Exchange create(
      @Nullable QueryScope query, String name, OperationShape shape, @Nullable Account account) {
    OperationListener events =
        Operation.isOwn(name)
            ? OperationListener.NONE
            : query == null
                ? listener.operationSeen(name, shape.kind(), lifecycle.epoch())
                : query.events.operationSeen(name, shape.kind(), lifecycle.epoch());
    return new Exchange(
        query,
        name,
        shape,
        inboxes.open(false, account),
        ranks,
        links,
        backlog,
        clock,
        directory,
        events);
  }
}
