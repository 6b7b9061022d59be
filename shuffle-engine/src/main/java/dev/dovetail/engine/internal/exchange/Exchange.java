package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.channel.link.ChunkOrigin;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.channel.link.OutgoingChunk;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.event.OperationListener;
import dev.dovetail.engine.internal.event.WaitCause;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.lifecycle.Agreement;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.profile.Failure;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One operation as the loop sees it, from the first rank's OPEN to the last one's. Each rank opens,
 * sends chunks and declares its totals: to every peer, or in a {@link Relay} to its neighbours.
 *
 * <p>It succeeds when this rank has finished, its chunks are written, and what arrived from each
 * peer equals what that peer declared. Chunks that come before this rank opens it are kept like any
 * others, so ranks may open operations in any order without holding each other up.
 */
final class Exchange implements ChunkOrigin {
  interface StateListener {
    /** From here on it can only fail. */
    void stopped(Exchange exchange);

    void ended(Exchange exchange);
  }

  private static final int COLLECTIVE_PIECE_BYTES = 256 << 10;

  final String name;
  final OperationShape shape;
  final Inbox inbox;
  final OperationListener events;
  final PeerState[] peers;

  final @Nullable QueryScope query;
  int placeInQuery = -1;

  @Nullable Operation<?> local;
  long progressAt;
  @Nullable Mismatch mismatch;
  @Nullable Agreement agreement;

  private final JobRanks ranks;
  private final int rank;
  private @Nullable Relay relay;
  private int epoch;
  private final Links links;
  private final Backlog backlog;
  private final LoopClock clock;
  private final StateListener states;
  private int unopened;
  private int unsatisfied;

  /** Chunks whose memory the links hold. */
  private int held;

  private long unwritten;
  private boolean finished;
  private boolean stopped;
  private boolean ended;

  Exchange(
      @Nullable QueryScope query,
      String name,
      OperationShape shape,
      Inbox inbox,
      JobRanks ranks,
      Links links,
      Backlog backlog,
      LoopClock clock,
      StateListener states,
      OperationListener events) {
    this.query = query;
    this.name = name;
    this.shape = shape;
    this.inbox = inbox;
    this.ranks = ranks;
    this.rank = ranks.self();
    this.links = links;
    this.backlog = backlog;
    this.clock = clock;
    this.states = states;
    this.events = events;
    this.peers = new PeerState[ranks.count()];
    Arrays.setAll(peers, peer -> new PeerState());
    this.unopened = peers.length;
    this.unsatisfied = peers.length - 1;
  }

  /** Returns this rank's number for it. */
  int id() {
    return peers[rank].id;
  }

  /** Returns whether it still accepts chunks. */
  boolean isRunning() {
    return !stopped && !ended;
  }

  boolean isFinished() {
    return finished;
  }

  /** Returns whether only peers can take it further. */
  boolean isWaiting() {
    return isRunning() && (finished || unwritten > 0);
  }

  boolean isEnded() {
    return ended;
  }

  /** Returns whether neither a link nor the spill thread holds one of its chunks. */
  boolean isReleased() {
    return held == 0 && !inbox.isSpilling();
  }

  int unopenedRanks() {
    return unopened;
  }

  /** Returns whether it cannot succeed without something more from a peer. */
  boolean needs(int peer) {
    return !peers[peer].satisfied
        || !peers[peer].hasTakenAll()
        || (!finished && local != null && local.sendsTo(peer))
        || (steps() != null && !peers[peer].passedOn && relay().isNeighbour(peer));
  }

  void openHere(Operation<?> operation, int inEpoch, int id) {
    local = operation;
    epoch = inEpoch;
    if (inbox.account != null && operation.account != null && inbox.account != operation.account) {
      inbox.account.moveUnder(operation.account);
    }
    events.opened(
        operation.serial,
        operation.listener,
        operation.shape.kind(),
        operation.beganAt,
        operation.sources,
        operation.destinations);
    join(rank, id, operation.shape);
    for (Link link : links.all()) {
      checkSatisfied(link.peer);
    }
  }

  /** Returns its state in the tree, which it has only if some rank relays it. */
  Relay relay() {
    if (relay == null) {
      relay = new Relay(ranks, links);
    }
    return relay;
  }

  /** Returns what this rank does with its bytes, if it has opened it as a relayed collective. */
  @Nullable RelaySteps steps() {
    return local == null ? null : local.steps;
  }

  void openThere(int peer, int peersId, int flags, OperationShape peersShape, long beganAt) {
    peers[peer].flags = flags;
    if (!ended) {
      events.peerOpened(peer, beganAt);
      if ((flags & PeerState.RELAYED) != 0) {
        events.finishCalled(peer, beganAt);
        events.peerCompleted(peer, beganAt);
      }
    }
    join(peer, peersId, peersShape);
    checkSatisfied(peer);
    succeedIfComplete();
  }

  /** Takes ownership of a chunk that this rank has inserted. */
  void insert(int owner, int partition, byte[] metadata, Block payload) {
    if (owner == rank) {
      events.sent(rank, payload.size());
      inbox.add(partition, owner, metadata, payload);
    } else {
      if (inbox.account != null) {
        inbox.account.adopt(payload);
      }
      send(owner, OutgoingChunk.of(this, epoch, id(), partition, metadata, payload));
    }
  }

  /** Sends a collective's bytes to a peer. */
  void contribute(int peer, byte[] bytes) {
    int piece = Math.min(COLLECTIVE_PIECE_BYTES, links.to(peer).peerMaxChunk());
    for (int at = 0, length; at < bytes.length; at += length) {
      length = Math.min(piece, bytes.length - at);
      backlog.add(peer, length, 0);
      send(peer, OutgoingChunk.ofHeap(this, epoch, id(), bytes, at, length));
    }
  }

  /** Sends a neighbour in the tree all that it gets. */
  void pass(int neighbour, byte[] bytes) {
    progressAt = clock.now();
    peers[neighbour].passedOn = true;
    contribute(neighbour, bytes);
    declareTotals(links.to(neighbour), Objects.requireNonNull(local));
  }

  void finishHere(Operation<?> operation) {
    finished = true;
    progressAt = clock.now();
    events.finishCalled(rank, operation.finishedAt);
    if (operation.steps == null) {
      for (Link link : links.all()) {
        declareTotals(link, operation);
      }
    } else {
      events.relayed();
    }
    advance();
  }

  /** Relays what is due, and ends it if nothing more is. */
  void advance() {
    RelaySteps steps = steps();
    if (steps != null && isRunning()) {
      relay().advance(this, steps);
    }
    succeedIfComplete();
  }

  void finishThere(int peer, long chunks, long bytes, long calledAt) throws WireException {
    PeerState state = peers[peer];
    if (state.declaredChunks >= 0 || chunks < 0) {
      throw new WireException("totals that were declared twice, or are negative");
    }
    state.declaredChunks = chunks;
    state.declaredBytes = bytes;
    events.finishCalled(peer, calledAt);
    reconcile(peer);
  }

  /** Takes ownership of a chunk from a peer. */
  void receive(int peer, int partition, byte[] metadata, Block payload) throws WireException {
    peers[peer].receivedChunks++;
    peers[peer].receivedBytes += payload.size();
    events.received(peer, payload.size());
    inbox.add(shape.isPartitioned() ? partition : peer, peer, metadata, payload);
    reconcile(peer);
  }

  @Override
  public void written(int peer, OutgoingChunk chunk) {
    release(peer, chunk);
    if (!ended) {
      unwritten--;
      peers[peer].writtenChunks++;
      progressAt = clock.now();
      events.sent(peer, chunk.payloadBytes);
      succeedIfComplete();
    }
  }

  @Override
  public void dropped(int peer, OutgoingChunk chunk) {
    release(peer, chunk);
  }

  @Override
  public void waited(int peer, WaitCause cause, long nanos) {
    if (!ended) {
      events.waited(peer, cause, nanos);
    }
  }

  /** Releases all its chunks, wherever they are. From here on it can only fail. */
  void stop() {
    if (isRunning()) {
      stopped = true;
      reportStopped();
      inbox.close();
      for (Link link : links.all()) {
        if (held > 0) {
          link.drop(origin -> origin == this);
        }
        if (peers[link.peer].hasOpened()) {
          link.dropIncoming(peers[link.peer].id);
        }
      }
    }
  }

  void reportStopped() {
    progressAt = clock.now();
    states.stopped(this);
  }

  /** Ends it for this rank, which must have opened it; the caller tells the user. */
  void end(@Nullable Failure failure) {
    if (failure != null) {
      stop();
    } else if (shape.kind() == OperationKind.SHUFFLE) {
      inbox.sizes(events::partitionReceived);
    }
    ended = true;
    events.ended(failure);
    states.ended(this);
    if (query != null) {
      query.operationEnded(failure);
    }
  }

  private void declareTotals(Link link, Operation<?> operation) {
    if (operation.sendsTo(link.peer) && link.isInSameEpoch()) {
      link.control(FrameType.FINISH, id(), 0)
          .putLong(peers[link.peer].insertedChunks)
          .putLong(peers[link.peer].insertedBytes)
          .putLong(operation.finishedAt);
    }
  }

  private void join(int joiner, int joinersId, OperationShape joinersShape) {
    peers[joiner].id = joinersId;
    unopened--;
    progressAt = clock.now();
    if (!joinersShape.equals(shape) && !ended) {
      stopForMismatch().addShape(joiner, joinersShape);
    }
  }

  private Mismatch stopForMismatch() {
    stop();
    mismatch = mismatch == null ? new Mismatch(clock.now()) : mismatch;
    return mismatch;
  }

  private void send(int peer, OutgoingChunk chunk) {
    progressAt = unwritten == 0 ? clock.now() : progressAt;
    peers[peer].insertedChunks++;
    peers[peer].insertedBytes += chunk.payloadBytes;
    unwritten++;
    held++;
    links.to(peer).send(chunk);
  }

  private void release(int peer, OutgoingChunk chunk) {
    held--;
    backlog.remove(peer, chunk);
  }

  private void reconcile(int peer) throws WireException {
    progressAt = clock.now();
    PeerState state = peers[peer];
    if (state.declaredChunks < 0 || state.receivedChunks < state.declaredChunks) {
      return;
    }
    if (!state.hasDeliveredAll()) {
      throw new WireException("chunks that do not add up to the totals it declared");
    }
    if (steps() == null) {
      events.peerCompleted(peer, clock.now());
    }
    checkSatisfied(peer);
    advance();
  }

  private void checkSatisfied(int peer) {
    Operation<?> operation = local;
    PeerState state = peers[peer];
    if (operation == null || !isRunning()) {
      return;
    }
    if (state.hasOpened() && !Mismatch.routesAgree(operation, peer, state)) {
      stopForMismatch().setRoutes(operation, rank, peer, state);
    } else if (!state.satisfied
        && ((operation.hearsFrom(peer) && (operation.steps == null || relay().isNeighbour(peer)))
            ? state.hasDeliveredAll()
            : state.hasOpened() || !operation.sendsTo(peer))) {
      state.satisfied = true;
      unsatisfied--;
    }
  }

  private void succeedIfComplete() {
    Operation<?> operation = local;
    if (finished
        && unsatisfied == 0
        && unwritten == 0
        && isRunning()
        && operation != null
        && (operation.steps == null || relay().isDone())) {
      end(null);
      operation.complete(inbox);
    }
  }
}
