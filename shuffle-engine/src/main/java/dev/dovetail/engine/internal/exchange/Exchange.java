package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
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
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One operation as the loop sees it, from the first rank's OPEN to the last one's. Every shuffle
 * and collective is this one protocol: each rank opens, sends chunks and declares its totals.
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

  private final int rank;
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
        || (!finished && local != null && local.sendsTo(peer));
  }

  void openHere(Operation<?> operation, int id) {
    local = operation;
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
      if (link.isInSameEpoch()) {
        int flags =
            (operation.sendsTo(link.peer) ? PeerState.SENDS_TO_YOU : 0)
                | (operation.hearsFrom(link.peer) ? PeerState.HEARS_FROM_YOU : 0)
                | (query == null ? 0 : PeerState.IN_QUERY);
        ByteBuffer body = link.control(FrameType.OPEN, id, flags).putLong(operation.beganAt);
        Bodies.putText(body, name);
        operation.shape.writeTo(body);
        if (query != null) {
          body.putInt(query.numbers[rank]);
        }
      }
      checkSatisfied(link.peer);
    }
  }

  void openThere(int peer, int peersId, int flags, OperationShape peersShape, long beganAt) {
    peers[peer].flags = flags;
    if (!ended) {
      events.peerOpened(peer, beganAt);
    }
    join(peer, peersId, peersShape);
    checkSatisfied(peer);
    succeedIfComplete();
  }

  /** Takes ownership of a chunk that this rank has inserted. */
  void insert(int epoch, int owner, int partition, byte[] metadata, Block payload) {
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

  /** Sends a collective's bytes to every peer. */
  void contribute(int epoch, byte[] bytes) {
    for (Link link : links.all()) {
      int piece = Math.min(COLLECTIVE_PIECE_BYTES, link.peerMaxChunk());
      for (int at = 0, length; at < bytes.length; at += length) {
        length = Math.min(piece, bytes.length - at);
        backlog.add(link.peer, length, 0);
        send(link.peer, OutgoingChunk.ofHeap(this, epoch, id(), bytes, at, length));
      }
    }
  }

  void finishHere(Operation<?> operation) {
    finished = true;
    progressAt = clock.now();
    events.finishCalled(rank, operation.finishedAt);
    for (Link link : links.all()) {
      if (operation.sendsTo(link.peer) && link.isInSameEpoch()) {
        link.control(FrameType.FINISH, id(), 0)
            .putLong(peers[link.peer].insertedChunks)
            .putLong(peers[link.peer].insertedBytes)
            .putLong(operation.finishedAt);
      }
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
    events.peerCompleted(peer, clock.now());
    checkSatisfied(peer);
    succeedIfComplete();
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
        && (operation.hearsFrom(peer)
            ? state.hasDeliveredAll()
            : state.hasOpened() || !operation.sendsTo(peer))) {
      state.satisfied = true;
      unsatisfied--;
    }
  }

  private void succeedIfComplete() {
    Operation<?> operation = local;
    if (finished && unsatisfied == 0 && unwritten == 0 && isRunning() && operation != null) {
      end(null);
      operation.complete(inbox);
    }
  }
}
