package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.event.Stall;
import dev.dovetail.engine.internal.lifecycle.Agreement;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import dev.dovetail.engine.internal.lifecycle.PeerHealth;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.profile.Failure;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds out that an operation cannot succeed, agrees with the other ranks on why, and ends it. */
public final class ExchangeFailures implements Operation.Supervisor {
  /** A failure is reported once its memory is free, unless a peer or disk holds on this long. */
  private static final long RELEASE_NANOS = 3_000_000_000L;

  private static final long SCAN_NANOS_PER_PEER = 5_000;

  /** For so many heartbeats after a stalled operation fails, they still name whom it waited for. */
  private static final int HEARTBEATS_AFTER_STALL = 6;

  private final JobRanks ranks;
  private final Lifecycle lifecycle;
  private final Links links;
  private final PeerHealth health;
  private final Directory directory;
  private final Openings openings;
  private final LoopClock clock;
  private final StallDiagnosis diagnosis;
  private long scannedAt;
  private int lastAwaited = -1;
  private long lastAwaitedAt;

  public ExchangeFailures(
      JobRanks ranks,
      Lifecycle lifecycle,
      Links links,
      PeerHealth health,
      Directory directory,
      Openings openings,
      LoopClock clock) {
    this.openings = openings;
    this.ranks = ranks;
    this.lifecycle = lifecycle;
    this.links = links;
    this.health = health;
    this.directory = directory;
    this.clock = clock;
    this.diagnosis = new StallDiagnosis(ranks, health, directory, this::areArrivalsKnown);
    this.scannedAt = clock.now();
  }

  @Override
  public String missing(Exchange exchange) {
    return diagnosis.missing(exchange);
  }

  @Override
  public void cancel(Operation<?> operation, String reason) {
    fail(
        operation,
        ranks.blame(
            Failure.Kind.CANCELLED,
            ranks.self(),
            "cancelled " + operation.title() + ": " + reason));
  }

  @Override
  public void fail(Operation<?> operation, Failure cause) {
    Exchange exchange = operation.exchange;
    if (exchange != null) {
      propose(exchange, cause);
    } else if (operation.earlyFailure == null) {
      operation.earlyFailure = cause;
    }
  }

  @Override
  public void onInsertTimeout(Operation<?> operation, int owner) {
    Exchange exchange = operation.exchange;
    if (exchange != null && !health.isQuiet(owner)) {
      propose(exchange, diagnosis.blocked(operation, owner, timeoutNanos()));
    }
  }

  /** Applies what went wrong before this rank opened an operation. */
  void onOpened(Exchange exchange, Operation<?> operation) {
    if (!exchange.isRunning()) {
      exchange.reportStopped(); // again, since there was no user to tell before
      proposeMismatch(exchange);
    } else if (!lifecycle.acceptsWork()) {
      exchange.stop();
    }
    if (operation.earlyFailure != null) {
      propose(exchange, operation.earlyFailure);
    }
    for (int peer = 0; health.isAnyAbsent() && peer < ranks.count(); peer++) {
      failIfNeeded(exchange, peer);
    }
  }

  /** Handles ABORT, ACK and DECIDED about one operation. */
  void onFrame(Link link, FrameHeader header, ByteBuffer body) throws WireException {
    int peer = link.peer;
    Exchange exchange =
        directory.find(header.type == FrameType.ACK ? ranks.self() : peer, header.operation);
    if (exchange == null || exchange.isEnded()) {
      if (header.type == FrameType.ABORT) {
        link.control(FrameType.ACK, header.operation, 0);
      }
    } else if (header.type != FrameType.ACK) {
      Failure cause = Bodies.getFailure(body, ranks.count());
      if (header.type == FrameType.ABORT) {
        beginAgreement(exchange).onProposal(peer, header.operation, cause);
      } else {
        beginAgreement(exchange).onDecision(peer, cause);
      }
    } else if (exchange.agreement != null) {
      exchange.agreement.onAcknowledgement(peer);
    }
  }

  /** A peer has reset or closed: fails what cannot do without it. */
  void onAbsent(int peer) {
    for (Exchange exchange : List.copyOf(directory.live)) {
      proposeMismatch(exchange);
      failIfNeeded(exchange, peer);
    }
  }

  /** Takes failing operations a step further; returns the work done. */
  int advance() {
    if (directory.failing.isEmpty()) {
      return 0;
    }
    int work = 0;
    for (Exchange exchange : List.copyOf(directory.failing)) {
      Operation<?> local = exchange.local;
      if (local == null) {
        directory.failing.remove(exchange);
        continue;
      }
      proposeMismatch(exchange);
      Failure cause = exchange.query == null ? null : exchange.query.failure();
      cause = cause == null && exchange.agreement != null ? exchange.agreement.poll() : cause;
      cause = cause == null ? lifecycle.agreedCause() : cause;
      if (cause != null
          && (exchange.isReleased() || clock.now() - exchange.progressAt > RELEASE_NANOS)) {
        fail(exchange, local, cause);
        work++;
      }
    }
    return work;
  }

  /**
   * Fails operations that have made no progress for the timeout, unless a peer is silent: its loss
   * is the likelier cause. With many operations it looks less often, to keep its share of the loop.
   */
  void tick() {
    long now = clock.now();
    openings.tick(now);
    if (now - scannedAt < SCAN_NANOS_PER_PEER * directory.live.size() * ranks.count()) {
      return;
    }
    scannedAt = now;
    for (Exchange exchange : List.copyOf(directory.live)) {
      if (areArrivalsKnown(exchange)) {
        exchange.events.stillOpen(now);
      }
      Operation<?> local = exchange.local;
      if (local != null
          && exchange.isFinished()
          && exchange.isRunning()
          && now - exchange.progressAt > timeoutNanos()
          && areArrivalsKnown(exchange)
          && !health.isAnyQuiet()) {
        propose(exchange, diagnosis.stalled(exchange, local, timeoutNanos()));
      }
    }
  }

  /**
   * Returns the rank that holds up an operation which has been still for a heartbeat's interval, or
   * -1. One that has just failed counts, or a peer that times out a moment later blames this rank.
   */
  int awaitedRank(long stillNanos) {
    for (Exchange exchange : directory.live) {
      if (exchange.isFinished()
          && clock.now() - exchange.progressAt >= stillNanos
          && areArrivalsKnown(exchange)) {
        return diagnosis.awaited(exchange);
      }
    }
    return clock.now() - lastAwaitedAt < HEARTBEATS_AFTER_STALL * stillNanos ? lastAwaited : -1;
  }

  /**
   * Describes the operation that a peer has held up longest, if that is at least so long. One that
   * nobody awaits counts only while no other ends.
   */
  @Nullable Stall stall(long leastNanos, boolean othersEnd) {
    Exchange longest = null;
    for (Exchange exchange : directory.live) {
      if (exchange.isWaiting()
          && (!othersEnd
              || !exchange.isFinished()
              || Objects.requireNonNull(exchange.local).isWanted())
          && clock.now() - exchange.progressAt >= leastNanos
          && areArrivalsKnown(exchange)
          && (longest == null || exchange.progressAt - longest.progressAt < 0)) {
        longest = exchange;
      }
    }
    return longest == null
        ? null
        : new Stall(
            Objects.requireNonNull(longest.local).title(),
            diagnosis.awaited(longest),
            clock.now() - longest.progressAt);
  }

  void stopAll() {
    // One pass over each queue, where stopping them one by one would make a pass for each.
    links.all().forEach(link -> link.drop(origin -> origin instanceof Exchange));
    directory.all().forEach(Exchange::stop);
  }

  /** Fails everything now, and forgets the epoch's operations. */
  void endAll(Failure cause) {
    stopAll();
    for (Exchange exchange : directory.all()) {
      Operation<?> local = exchange.local;
      if (local != null && !exchange.isEnded()) {
        fail(exchange, local, exchange.agreement == null ? cause : exchange.agreement.conclude());
      }
    }
    directory.clear();
    lastAwaited = -1;
  }

  /** The tree holds arrivals back, so who has started is known only once their OPENs are due. */
  private boolean areArrivalsKnown(Exchange exchange) {
    Operation<?> local = exchange.local;
    return local == null
        || local.steps == null
        || clock.now() - local.beganAt >= 2 * openings.delayNanos();
  }

  private void fail(Exchange exchange, Operation<?> local, Failure cause) {
    exchange.end(cause);
    if (exchange.query == null) {
      lifecycle.recordFailure(cause);
    }
    local.fail(cause);
  }

  /** Fails an operation on every rank, unless it has ended or is failing already. */
  private void propose(Exchange exchange, Failure cause) {
    if (!exchange.isEnded() && exchange.agreement == null && lifecycle.acceptsWork()) {
      beginAgreement(exchange).propose(exchange.id(), cause);
    }
  }

  private void proposeMismatch(Exchange exchange) {
    Mismatch mismatch = exchange.mismatch;
    if (mismatch != null && exchange.agreement == null && mismatch.isDue(exchange, clock.now())) {
      propose(exchange, mismatch.toFailure(exchange, ranks));
    }
  }

  private Agreement beginAgreement(Exchange exchange) {
    if (exchange.isRunning()
        && exchange.isFinished()
        && clock.now() - exchange.progressAt > timeoutNanos() / 2) {
      lastAwaited = diagnosis.awaited(exchange);
      lastAwaitedAt = clock.now();
    }
    exchange.stop();
    if (exchange.agreement == null) {
      exchange.agreement = new Agreement(ranks.self(), links, health, clock, false);
    }
    return exchange.agreement;
  }

  private void failIfNeeded(Exchange exchange, int peer) {
    Failure absence = health.absence(peer);
    if (absence != null && exchange.needs(peer)) {
      propose(exchange, absence);
    }
  }

  private long timeoutNanos() {
    return lifecycle.settings().timeoutNanos();
  }
}
