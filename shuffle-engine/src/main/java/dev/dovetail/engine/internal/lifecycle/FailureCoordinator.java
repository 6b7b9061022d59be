package dev.dovetail.engine.internal.lifecycle;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.profile.Failure;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Agrees with the other ranks on a failure of the whole engine, and ends this rank's work with it.
 */
public final class FailureCoordinator {
  private final JobRanks ranks;
  private final Lifecycle lifecycle;
  private final Links links;
  private final PeerHealth health;
  private final Workload workload;
  private final LoopClock clock;
  private final EngineListener listener;
  private final BitSet lost = new BitSet();

  /** Kept after the decision, to answer proposals that come late. */
  private @Nullable Agreement agreement;

  public FailureCoordinator(
      JobRanks ranks,
      Lifecycle lifecycle,
      Links links,
      PeerHealth health,
      Workload workload,
      LoopClock clock,
      EngineListener listener) {
    this.ranks = ranks;
    this.lifecycle = lifecycle;
    this.links = links;
    this.health = health;
    this.workload = workload;
    this.clock = clock;
    this.listener = listener;
  }

  /**
   * Proposes a failure that a reset mends. In the middle of a reset it is fatal, since ranks are in
   * different epochs and only a fatal failure reaches all.
   */
  public void raise(Failure cause) {
    propose(cause, lifecycle.isChangingEpoch());
  }

  public void raiseFatal(Failure cause) {
    propose(cause, true);
  }

  public void onPeerLost(int peer, Failure cause) {
    reportLost(peer);
    health.setAbsence(peer, cause);
    raiseFatal(cause);
  }

  /** Handles ABORT, ACK and DECIDED about the whole engine. */
  public void onFrame(int peer, FrameHeader header, ByteBuffer body) throws WireException {
    boolean isFatal = header.argument == Agreement.FATAL;
    Failure cause = header.type == FrameType.ACK ? null : Bodies.getFailure(body, ranks.count());
    if (!isFatal && header.epoch != lifecycle.epoch()) {
      return;
    }
    if (cause != null) {
      begin(cause, isFatal);
    }
    if (agreement == null || lifecycle.acceptsWork() || agreement.isFatal() != isFatal) {
      return;
    }
    if (cause == null) {
      agreement.onAcknowledgement(peer);
    } else if (header.type == FrameType.ABORT) {
      agreement.onProposal(peer, 0, cause);
    } else {
      agreement.onDecision(peer, cause);
    }
  }

  /** Returns the work done. */
  public int advance() {
    Failure cause = lifecycle.isAgreeing() && agreement != null ? agreement.poll() : null;
    if (cause != null) {
      apply(cause);
    }
    return cause == null ? 0 : 1;
  }

  /** Stops waiting for other ranks' answers. */
  void conclude() {
    if (lifecycle.isAgreeing() && agreement != null) {
      apply(agreement.conclude());
    }
  }

  /**
   * Before a reset, whose marker could else reach a peer before the cause does, and be taken for
   * it.
   */
  void repeatDecision() {
    if (lifecycle.state() == Lifecycle.State.FAILED && agreement != null) {
      agreement.repeatDecision();
    }
  }

  private void propose(Failure cause, boolean isFatal) {
    if (begin(cause, isFatal) && agreement != null) {
      agreement.propose(0, cause);
    }
  }

  private boolean begin(Failure cause, boolean isFatal) {
    boolean isNew = lifecycle.propose(cause, isFatal);
    if (isNew) {
      agreement = new Agreement(ranks.self(), links, health, clock, isFatal);
      workload.stopOperations();
    }
    return isNew;
  }

  private void apply(Failure agreed) {
    int culprit = agreed.rank().orElse(ranks.self());
    if (agreed.kind() == Failure.Kind.PEER_LOST && culprit != ranks.self()) {
      reportLost(culprit);
      links.to(culprit).disconnect();
    }
    Failure cause = lifecycle.decide(agreed);
    if (cause.kind() == Failure.Kind.DISK && culprit == ranks.self()) {
      workload.dropReceived(cause);
    }
    workload.endMessages(cause);
    workload.failMemoryWaits(cause);
  }

  private void reportLost(int peer) {
    if (!lost.get(peer)) {
      lost.set(peer);
      listener.peerLost(peer);
    }
  }
}
