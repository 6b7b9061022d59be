package dev.dovetail.engine.internal.operation;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.transport.Link;
import dev.dovetail.engine.internal.wire.Bodies;
import dev.dovetail.engine.internal.wire.FrameHeader;
import dev.dovetail.engine.internal.wire.FrameType;
import dev.dovetail.engine.internal.wire.WireException;
import dev.dovetail.profile.Failure;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The shuffles and collectives of the present epoch: routes commands and frames to them. */
public final class Exchanges {
  /** A failure is reported once its memory is free, unless a peer or disk holds on this long. */
  private static final long RELEASE_NANOS = 3_000_000_000L;

  private static final long SCAN_NANOS_PER_PEER = 5_000;

  private final Site site;
  private final Directory directory;

  /** Those that this rank has opened and that have not ended, oldest first. */
  private final Set<Exchange> live = new LinkedHashSet<>();

  private final Set<Exchange> failing = new LinkedHashSet<>();
  private int lastId;
  private long scannedAt;

  public Exchanges(Site site) {
    this.site = site;
    this.directory = new Directory(site.rank.ranks);
    this.scannedAt = site.rank.now;
  }

  public int liveCount() {
    return live.size();
  }

  public boolean isAnyFailing() {
    return !failing.isEmpty();
  }

  /** Returns when this rank began its oldest unfinished operation; there must be one. */
  public long oldestBeganAt() {
    Operation<?> oldest = live.iterator().next().local;
    return oldest == null ? site.rank.now : oldest.beganAt;
  }

  /** Returns the rank that holds up an operation which has been still for so long, or -1. */
  public int awaited(long stillNanos) {
    for (Exchange exchange : live) {
      if (exchange.isFinished() && site.rank.now - exchange.progressAt >= stillNanos) {
        return Blame.awaited(exchange);
      }
    }
    return -1;
  }

  void open(Operation<?> operation) {
    Failure refusal = site.refusal(operation.epoch);
    if (refusal != null) {
      site.meters.refused(operation, refusal);
      operation.fail(refusal);
      return;
    }
    Exchange exchange = join(site.rank.rank, operation.name, operation.shape);
    lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
    directory.number(site.rank.rank, lastId, exchange);
    live.add(exchange);
    exchange.openHere(operation, lastId);
    operation.exchange = exchange;
    if (site.barred != null) {
      exchange.stop();
    }
    if (!exchange.isRunning()) {
      // It may have been stopped before this rank opened it, when there was nobody to tell.
      watch(exchange);
    }
    if (operation.earlyFailure != null) {
      exchange.propose(operation.earlyFailure);
    }
    for (int peer = 0; site.peers.isAnyAbsent() && peer < site.rank.ranks; peer++) {
      failIfNeeded(exchange, peer);
    }
    if (operation.contribution != null && exchange.isRunning()) {
      exchange.contribute(operation.contribution);
      exchange.finishHere(operation);
    }
  }

  void insert(Operation<?> operation, int owner, int partition, byte[] metadata, Block payload) {
    Exchange exchange = operation.exchange;
    if (exchange != null && exchange.isRunning()) {
      exchange.insert(owner, partition, metadata, payload);
    } else {
      if (owner != site.rank.rank) {
        site.backlog.remove(owner, payload.size(), metadata.length);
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

  /** Handles OPEN, FINISH, and the frames of an agreement about one operation. */
  public void onFrame(Link link, FrameHeader header, ByteBuffer body) throws WireException {
    int peer = link.peer;
    if (header.type == FrameType.OPEN) {
      onOpen(link, header, body);
      return;
    }
    Exchange exchange =
        directory.find(header.type == FrameType.ACK ? site.rank.rank : peer, header.operation);
    if (exchange == null || exchange.isEnded()) {
      if (header.type == FrameType.ABORT) {
        link.control(FrameType.ACK, header.operation, 0);
      }
      return;
    }
    switch (header.type) {
      case FINISH -> {
        long chunks = Bodies.need(body, 3 * Long.BYTES).getLong();
        long bytes = body.getLong();
        if (exchange.isRunning()) {
          long calledAt = link.clock.toLocal(body.getLong(), site.rank.now);
          exchange.finishThere(peer, chunks, bytes, calledAt);
        }
      }
      case ABORT -> {
        Failure cause = Bodies.getFailure(body, site.rank.ranks);
        exchange.beginAgreement().onProposal(peer, header.operation, cause);
      }
      case DECIDED -> {
        Failure cause = Bodies.getFailure(body, site.rank.ranks);
        exchange.beginAgreement().onDecision(peer, cause);
      }
      default -> {
        if (exchange.agreement != null) {
          exchange.agreement.onAcknowledgement(peer);
        }
      }
    }
  }

  public boolean wants(int peer, FrameHeader header) throws WireException {
    Exchange exchange = directory.find(peer, header.operation);
    if (exchange == null || !exchange.isRunning()) {
      return false;
    }
    if (header.argument < 0 || header.argument >= exchange.shape.partitions()) {
      throw new WireException("a chunk for partition " + header.argument + ", which is none");
    }
    return true;
  }

  public void receive(int peer, int operation, int partition, byte[] metadata, Block payload)
      throws WireException {
    Exchange exchange = directory.find(peer, operation);
    if (exchange != null && exchange.isRunning()) {
      exchange.receive(peer, partition, metadata, payload);
    } else {
      payload.release();
    }
  }

  /** A peer has reset or closed: fails what cannot do without it. */
  public void onAbsent(int peer) {
    for (Exchange exchange : List.copyOf(live)) {
      failIfNeeded(exchange, peer);
    }
  }

  /** Takes failing operations a step further; returns how many ended. */
  public int advanceFailing() {
    int count = 0;
    for (Exchange exchange : failing.isEmpty() ? List.<Exchange>of() : List.copyOf(failing)) {
      Operation<?> local = exchange.local;
      if (local == null) {
        failing.remove(exchange);
        continue;
      }
      Mismatch mismatch = exchange.mismatch;
      if (mismatch != null && exchange.agreement == null && mismatch.isRipe(exchange)) {
        exchange.propose(mismatch.toFailure(exchange));
      }
      Failure cause = exchange.agreement == null ? null : exchange.agreement.poll();
      cause = cause != null || site.undecided ? cause : site.barred;
      boolean released = exchange.held == 0 && !exchange.inbox.isSpilling();
      if (cause != null && (released || site.rank.now - exchange.progressAt > RELEASE_NANOS)) {
        exchange.end(local, cause);
        count++;
      }
    }
    return count;
  }

  /**
   * Records the open waits, and fails operations that have been still for the timeout. A silent
   * peer is judged first. With many operations it looks less often, to keep its share of the loop.
   */
  public void tick() {
    if (site.rank.now - scannedAt < SCAN_NANOS_PER_PEER * live.size() * site.rank.ranks) {
      return;
    }
    scannedAt = site.rank.now;
    for (Exchange exchange : new ArrayList<>(live)) {
      exchange.books.recordWaits(site.rank.now);
      Operation<?> local = exchange.local;

      if (local != null
          && exchange.isFinished()
          && exchange.isRunning()
          && site.rank.now - exchange.progressAt > site.timeoutNanos
          && !site.peers.isAnyQuiet()) {
        exchange.propose(Blame.stalled(exchange, local, Blame.awaited(exchange)));
      }
    }
  }

  /** This rank itself was paused, which says nothing about its peers. */
  public void excuse(long nanos) {
    live.forEach(exchange -> exchange.progressAt += nanos);
  }

  /** The engine is failing: stops everything, to fail once the cause is agreed. */
  public void stopAll() {
    // One pass over each queue, where stopping them one by one would make a pass for each.
    site.transport.links().forEach(link -> link.drop(origin -> origin instanceof Exchange));
    directory.all().forEach(Exchange::stop);
  }

  /** Fails everything now, and forgets the epoch's operations. */
  public void endAll(Failure cause) {
    stopAll();
    for (Exchange exchange : directory.all()) {
      Operation<?> local = exchange.local;
      if (local != null && !exchange.isEnded()) {
        exchange.end(local, exchange.agreement == null ? cause : exchange.agreement.conclude());
      }
    }
    directory.clear();
    failing.clear();
  }

  /** The last resort of a loop that has crashed: wakes the waiters, and touches nothing else. */
  public void failHandles(Failure cause) {
    for (Exchange exchange : live) {
      if (exchange.local != null) {
        exchange.local.fail(cause);
      }
    }
  }

  /** Returns another operation that a peer has begun and this rank has not. */
  @Nullable Exchange openedOnlyBy(int peer, Exchange except) {
    return peer < 0 || except.parties[peer].hasOpened()
        ? null
        : directory.openedOnlyBy(peer, site.rank.rank);
  }

  void watch(Exchange exchange) {
    exchange.progressAt = site.rank.now;
    failing.add(exchange);
  }

  void ended(Exchange exchange) {
    live.remove(exchange);
    failing.remove(exchange);
    if (exchange.isOpenEverywhere()) {
      directory.remove(exchange);
    }
  }

  private void onOpen(Link link, FrameHeader header, ByteBuffer body) throws WireException {
    long beganAt = link.clock.toLocal(Bodies.need(body, Long.BYTES).getLong(), site.rank.now);
    String name = Bodies.getText(body);
    Shape shape = Shape.readFrom(body);
    if (header.operation <= 0 || directory.find(link.peer, header.operation) != null) {
      throw new WireException("operation " + header.operation + " opened twice, or out of range");
    }
    Exchange exchange = join(link.peer, name, shape);
    directory.number(link.peer, header.operation, exchange);
    boolean endedBefore = exchange.isEnded();
    exchange.openThere(link.peer, header.operation, header.argument, shape, beganAt);
    if (site.barred != null) {
      exchange.stop();
    }
    if (endedBefore && exchange.isOpenEverywhere()) {
      directory.remove(exchange);
    }
  }

  private Exchange join(int rank, String name, Shape shape) {
    return directory.join(rank, name, () -> new Exchange(site, this, name, shape));
  }

  private void failIfNeeded(Exchange exchange, int peer) {
    Failure absence = site.peers.absence(peer);
    if (absence != null && exchange.needs(peer)) {
      exchange.propose(absence);
    }
  }
}
