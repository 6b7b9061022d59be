package dev.dovetail.engine.internal.operation;

import static dev.dovetail.profile.internal.OperationTrace.BEGAN_AT;
import static dev.dovetail.profile.internal.OperationTrace.FINISH_ARRIVED_AT;
import static dev.dovetail.profile.internal.OperationTrace.FINISH_CALLED_AT;
import static dev.dovetail.profile.internal.OperationTrace.RECEIVED_BYTES;
import static dev.dovetail.profile.internal.OperationTrace.RECEIVED_CHUNKS;
import static dev.dovetail.profile.internal.OperationTrace.SENT_CHUNKS;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.transport.Link;
import dev.dovetail.engine.internal.transport.Origin;
import dev.dovetail.engine.internal.transport.Outgoing;
import dev.dovetail.engine.internal.wire.Bodies;
import dev.dovetail.engine.internal.wire.FrameType;
import dev.dovetail.engine.internal.wire.WireException;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.OperationTrace;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One operation as the loop sees it, from the first rank's OPEN to the last one's. Every shuffle
 * and collective is this one protocol: each rank opens, sends chunks and declares its totals.
 *
 * <p>It succeeds when this rank has finished, its chunks are written, and what arrived from each
 * peer equals what that peer declared. Chunks that come before this rank opens it are kept like any
 * others, so ranks may open operations in any order without holding each other up.
 */
final class Exchange implements Origin {
  private static final int COLLECTIVE_PIECE_BYTES = 256 << 10;

  final Site site;
  final String name;
  final Shape shape;
  final Inbox inbox;
  final OperationTrace trace;
  final Party[] parties;
  final Bookkeeper books;
  final Exchanges table;

  /** The next operation of the same name. */
  @Nullable Exchange next;

  @Nullable Operation<?> local;
  int id;
  long progressAt;
  @Nullable Mismatch mismatch;
  @Nullable Agreement agreement;

  /** Chunks whose memory the transport holds. */
  int held;

  private int unopened;
  private int unsettled;
  private long unwritten;
  private boolean finished;
  private boolean stopped;
  private boolean ended;

  Exchange(Site site, Exchanges table, String name, Shape shape) {
    this.site = site;
    this.table = table;
    this.name = name;
    this.shape = shape;
    this.inbox = site.inboxes.open(false);
    int ranks = site.rank.ranks;
    this.trace = new OperationTrace(name, shape.kind(), shape.partitions(), site.rank.epoch, ranks);
    this.books = new Bookkeeper(site, trace);
    this.parties = new Party[ranks];
    for (int peer = 0; peer < ranks; peer++) {
      parties[peer] = new Party();
    }
    this.unopened = ranks;
    this.unsettled = ranks - 1;
  }

  /** Returns whether chunks are still welcome. */
  boolean isRunning() {
    return !stopped && !ended;
  }

  boolean isFinished() {
    return finished;
  }

  boolean isEnded() {
    return ended;
  }

  /** Returns whether no rank will mention it for the first time any more. */
  boolean isOpenEverywhere() {
    return unopened == 0;
  }

  int unopenedRanks() {
    return unopened;
  }

  /** Returns whether it cannot succeed without something more from a peer. */
  boolean needs(int peer) {
    Party party = parties[peer];
    return !party.settled
        || party.insertedChunks != trace.get(peer, SENT_CHUNKS)
        || (!finished && local != null && local.sendsTo(peer));
  }

  void openHere(Operation<?> operation, int ownId) {
    int rank = site.rank.rank;
    local = operation;
    id = ownId;
    books.opened(operation);
    join(rank, ownId, operation.shape);
    for (Link link : site.transport.links()) {
      if (link.isInStep()) {
        int flags =
            (operation.sendsTo(link.peer) ? Party.SENDS_TO_YOU : 0)
                | (operation.hearsFrom(link.peer) ? Party.HEARS_FROM_YOU : 0);
        ByteBuffer body = link.control(FrameType.OPEN, id, flags).putLong(operation.beganAt);
        Bodies.putText(body, name);
        operation.shape.writeTo(body);
      }
      settle(link.peer);
    }
  }

  void openThere(int peer, int peersId, int flags, Shape peersShape, long beganAt) {
    parties[peer].flags = flags;
    if (!ended) {
      trace.set(peer, BEGAN_AT, beganAt);
    }
    join(peer, peersId, peersShape);
    settle(peer);
    succeedIfComplete();
  }

  /** Takes ownership of a chunk that this rank has inserted. */
  void insert(int owner, int partition, byte[] metadata, Block payload) {
    if (owner == site.rank.rank) {
      books.keptLocal(partition, payload.size());
      inbox.add(partition, owner, metadata, payload);
    } else {
      send(owner, Outgoing.of(this, site.rank.epoch, id, partition, metadata, payload));
    }
  }

  /** Sends a collective's bytes to every peer. */
  void contribute(byte[] bytes) {
    for (Link link : site.transport.links()) {
      int piece = Math.min(COLLECTIVE_PIECE_BYTES, link.peerMaxChunk());
      for (int at = 0, length; at < bytes.length; at += length) {
        length = Math.min(piece, bytes.length - at);
        site.backlog.add(link.peer, length, 0);
        send(link.peer, Outgoing.ofHeap(this, site.rank.epoch, id, bytes, at, length));
      }
    }
  }

  void finishHere(Operation<?> operation) {
    finished = true;
    progressAt = site.rank.now;
    trace.set(site.rank.rank, FINISH_CALLED_AT, operation.finishedAt);
    trace.set(site.rank.rank, FINISH_ARRIVED_AT, operation.finishedAt);
    for (Link link : site.transport.links()) {
      if (operation.sendsTo(link.peer) && link.isInStep()) {
        Party party = parties[link.peer];
        link.control(FrameType.FINISH, id, 0)
            .putLong(party.insertedChunks)
            .putLong(party.insertedBytes)
            .putLong(operation.finishedAt);
      }
    }
    succeedIfComplete();
  }

  void finishThere(int peer, long chunks, long bytes, long calledAt) throws WireException {
    Party party = parties[peer];
    if (party.declaredChunks >= 0 || chunks < 0) {
      throw new WireException("totals that were declared twice, or are negative");
    }
    party.declaredChunks = chunks;
    party.declaredBytes = bytes;
    trace.set(peer, FINISH_CALLED_AT, calledAt);
    reconcile(peer);
  }

  /** Takes ownership of a chunk from a peer. */
  void receive(int peer, int partition, byte[] metadata, Block payload) throws WireException {
    books.received(peer, payload.size());
    inbox.add(shape.isPartitioned() ? partition : peer, peer, metadata, payload);
    reconcile(peer);
  }

  @Override
  public void written(int peer, Outgoing chunk) {
    release(peer, chunk);
    if (!ended) {
      unwritten--;
      progressAt = site.rank.now;
      books.sent(peer, chunk.argument, chunk.payloadBytes);
      succeedIfComplete();
    }
  }

  @Override
  public void dropped(int peer, Outgoing chunk) {
    release(peer, chunk);
  }

  @Override
  public void waited(int peer, boolean forCredit, long nanos) {
    if (!ended) {
      books.waited(peer, forCredit, nanos);
    }
  }

  /** Fails it on every rank, unless it has ended or is failing already. */
  void propose(Failure cause) {
    if (!ended && agreement == null && site.barred == null) {
      beginAgreement().propose(id, cause);
    }
  }

  Agreement beginAgreement() {
    stop();
    if (agreement == null) {
      agreement = new Agreement(site, false);
    }
    return agreement;
  }

  /** Lets go of all its chunks, wherever they are. From here on it can only fail. */
  void stop() {
    if (isRunning()) {
      stopped = true;
      table.watch(this);
      inbox.close();
      for (Link link : site.transport.links()) {
        if (held > 0) {
          link.drop(origin -> origin == this);
        }
        if (parties[link.peer].hasOpened()) {
          link.dropIncoming(parties[link.peer].id);
        }
      }
    }
  }

  /** Reports the outcome to this rank's user, who must have opened it. */
  void end(Operation<?> operation, @Nullable Failure failure) {
    if (failure != null) {
      stop();
    }
    ended = true;
    books.ended(inbox, failure);
    table.ended(this);
    if (failure != null) {
      site.note(failure);
      operation.fail(failure);
    } else {
      Results.deliver(operation, this);
    }
  }

  private void join(int rank, int ranksId, Shape ranksShape) {
    parties[rank].id = ranksId;
    unopened--;
    progressAt = site.rank.now;
    if (!ranksShape.equals(shape) && !ended) {
      mismatch = mismatch == null ? new Mismatch(site.rank.now) : mismatch;
      mismatch.dissent(rank, ranksShape);
      stop();
    }
  }

  private void send(int peer, Outgoing chunk) {
    parties[peer].insertedChunks++;
    parties[peer].insertedBytes += chunk.payloadBytes;
    unwritten++;
    held++;
    site.transport.link(peer).send(chunk);
  }

  private void release(int peer, Outgoing chunk) {
    held--;
    site.backlog.remove(peer, chunk);
  }

  private void reconcile(int peer) throws WireException {
    progressAt = site.rank.now;
    Party party = parties[peer];
    long chunks = trace.get(peer, RECEIVED_CHUNKS);
    if (party.declaredChunks < 0 || chunks < party.declaredChunks) {
      return;
    }
    if (chunks != party.declaredChunks || trace.get(peer, RECEIVED_BYTES) != party.declaredBytes) {
      throw new WireException("chunks that do not add up to the totals it declared");
    }
    trace.set(peer, FINISH_ARRIVED_AT, site.rank.now);
    settle(peer);
    succeedIfComplete();
  }

  private void settle(int peer) {
    Operation<?> operation = local;
    Party party = parties[peer];
    if (operation == null || !isRunning()) {
      return;
    }
    if (party.hasOpened() && !Mismatch.routesAgree(operation, peer, party)) {
      propose(Mismatch.ofRoutes(this, operation, peer));
    } else if (!party.settled
        && (operation.hearsFrom(peer)
            ? trace.get(peer, FINISH_ARRIVED_AT) != OperationTrace.NEVER
            : party.hasOpened() || !operation.sendsTo(peer))) {
      party.settled = true;
      unsettled--;
    }
  }

  private void succeedIfComplete() {
    if (finished && unsettled == 0 && unwritten == 0 && isRunning() && local != null) {
      end(local, null);
    }
  }
}
