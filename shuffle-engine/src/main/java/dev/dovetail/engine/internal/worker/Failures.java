package dev.dovetail.engine.internal.worker;

import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.internal.operation.Agreement;
import dev.dovetail.engine.internal.operation.Exchanges;
import dev.dovetail.engine.internal.operation.Mailbox;
import dev.dovetail.engine.internal.operation.Site;
import dev.dovetail.engine.internal.transport.Link;
import dev.dovetail.engine.internal.wire.Bodies;
import dev.dovetail.engine.internal.wire.FrameHeader;
import dev.dovetail.engine.internal.wire.FrameType;
import dev.dovetail.engine.internal.wire.WireException;
import dev.dovetail.profile.Failure;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.internal.Catalogue;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Failures of the whole engine, which end every operation on every rank. A reset mends one unless
 * it is fatal: a peer is gone, or a connection cannot be trusted.
 */
final class Failures {
  private final Site site;
  private final Exchanges exchanges;
  private final Mailbox mailbox;
  private final Counter peersLost;
  private final Consumer<Failure> onLaterFailure;
  private final BitSet lost = new BitSet();
  private @Nullable Agreement agreement;
  private @Nullable Failure fatal;

  /** Whether a failure of this epoch has been agreed, or no more will be. Any thread may read. */
  private volatile boolean decided;

  Failures(Site site, Exchanges exchanges, Mailbox mailbox, Consumer<Failure> onLaterFailure) {
    this.onLaterFailure = onLaterFailure;
    this.site = site;
    this.exchanges = exchanges;
    this.mailbox = mailbox;
    this.peersLost = site.rank.memory.statistics().counter(Catalogue.PEERS_LOST);
  }

  /** Returns the agreed failure that no reset can mend. */
  @Nullable Failure fatal() {
    return fatal;
  }

  boolean isDecided() {
    return decided;
  }

  boolean isPending() {
    return site.undecided;
  }

  /** Returns whether ranks are agreeing on a failure that no reset can mend. */
  boolean isFatalPending() {
    return site.undecided && agreement != null && agreement.isFatal();
  }

  /** Proposes a failure, unless one that is as grave is known. */
  void raise(Failure cause, boolean isFatal) {
    if (isNews(isFatal)) {
      Agreement fresh = begin(cause, isFatal);
      fresh.propose(0, cause);
    }
  }

  /** Gives up on a peer. */
  void lose(int peer, Failure cause) {
    countLost(peer);
    site.peers.setAbsence(peer, cause);
    raise(cause, true);
  }

  void onFrame(Link link, FrameHeader header, ByteBuffer body) throws WireException {
    boolean isFatal = header.argument == Agreement.FATAL;
    boolean relevant = isFatal || header.epoch == site.rank.epoch;
    if (header.type == FrameType.ACK) {
      if (relevant && agreement != null && agreement.isFatal() == isFatal) {
        agreement.onAcknowledgement(link.peer);
      }
      return;
    }
    Failure cause = Bodies.getFailure(body, site.rank.ranks);
    Agreement present = relevant && isNews(isFatal) ? begin(cause, isFatal) : agreement;
    if (!relevant || present == null || present.isFatal() != isFatal) {
      return;
    }
    if (header.type == FrameType.ABORT) {
      present.onProposal(link.peer, 0, cause);
    } else {
      present.onDecision(link.peer, cause);
    }
  }

  /** Returns the work done. */
  int advance() {
    Failure cause = site.undecided && agreement != null ? agreement.poll() : null;
    if (cause != null) {
      apply(cause);
    }
    return cause == null ? 0 : 1;
  }

  /** Stops waiting for other ranks' opinions. */
  void conclude() {
    if (site.undecided && agreement != null) {
      apply(agreement.conclude());
    }
  }

  /** A reset has begun. */
  void forget() {
    agreement = null;
    decided = false;
    site.forgetFailure();
  }

  /** The engine is closing, and its connections no longer matter. */
  void retire(Failure why) {
    conclude();
    fatal = fatal == null ? why : fatal;
    decided = true;
  }

  /** The last resort of a loop that has crashed: refuses all further work, and tells nobody. */
  void force(Failure cause) {
    fatal = cause;
    site.barred = cause;
    site.undecided = false;
    site.note(cause);
    decided = true;
  }

  private boolean isNews(boolean isFatal) {
    return fatal == null && (agreement == null || (isFatal && !agreement.isFatal()));
  }

  private Agreement begin(Failure cause, boolean isFatal) {
    Agreement fresh = new Agreement(site, isFatal);
    agreement = fresh;
    site.barred = cause;
    site.undecided = true;
    exchanges.stopAll();
    return fresh;
  }

  private void apply(Failure agreed) {
    // The first cause is kept: a peer that dies after giving up has not changed the reason.
    Failure earlier = site.firstFailure();
    Failure cause = decided && earlier != null ? earlier : agreed;
    site.barred = cause;
    site.undecided = false;
    if (agreement != null && agreement.isFatal()) {
      fatal = agreed;
    }
    int culprit = agreed.rank().orElse(site.rank.rank);
    if (agreed.kind() == Failure.Kind.PEER_LOST && culprit != site.rank.rank) {
      countLost(culprit);
      site.transport.link(culprit).giveUp();
    }
    boolean followsAnother = earlier != null && !earlier.equals(agreed);
    site.note(cause);
    if (followsAnother) {
      onLaterFailure.accept(agreed);
    }
    if (cause.kind() == Failure.Kind.DISK && culprit == site.rank.rank) {
      site.reclaim(cause);
    }
    mailbox.endAll(cause);
    site.rank.memory.failWaiters(new DovetailException(cause));
    decided = true;
  }

  private void countLost(int peer) {
    if (!lost.get(peer)) {
      lost.set(peer);
      peersLost.increment();
    }
  }
}
