package dev.dovetail.engine.internal.lifecycle;

import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.profile.Failure;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes all ranks report the same cause, although several may see trouble at once.
 *
 * <ol>
 *   <li>A rank proposes a cause only if it has heard none, and at most once.
 *   <li>Every other rank answers a proposal with an acknowledgement, or has sent its own.
 *   <li>So each proposer comes to hold the same proposals. It picks by a fixed rule, and tells all.
 * </ol>
 *
 * A rank that does not answer in time is not waited for: a quick answer matters more.
 */
public final class Agreement {
  /** The argument of frames about a failure that a reset cannot mend. */
  public static final int FATAL = 1;

  private static final long ANSWER_TIMEOUT_NANOS = 1_000_000_000;

  private final int rank;
  private final Links links;
  private final PeerHealth health;
  private final LoopClock clock;
  private final int argument;
  private final long beganAt;
  private final Map<Integer, Failure> proposals = new TreeMap<>();
  private final BitSet answered = new BitSet();
  private int operation;
  private boolean proposer;
  private @Nullable Failure decision;

  public Agreement(int rank, Links links, PeerHealth health, LoopClock clock, boolean fatal) {
    this.rank = rank;
    this.links = links;
    this.health = health;
    this.clock = clock;
    this.argument = fatal ? FATAL : 0;
    this.beganAt = clock.now();
  }

  public boolean isFatal() {
    return argument == FATAL;
  }

  /** Proposes a cause for the operation that this rank calls so; 0 is the whole engine. */
  public void propose(int ownOperation, Failure cause) {
    operation = ownOperation;
    proposer = true;
    Failure fitting = Bodies.truncate(cause);
    proposals.put(rank, fitting);
    broadcast(FrameType.ABORT, fitting);
  }

  public void onProposal(int peer, int peersOperation, Failure cause) {
    proposals.put(peer, cause);
    answered.set(peer);
    if (!proposer) {
      links.to(peer).control(FrameType.ACK, peersOperation, argument);
    }
  }

  public void onAcknowledgement(int peer) {
    answered.set(peer);
  }

  public void onDecision(int peer, Failure cause) {
    proposals.putIfAbsent(peer, cause);
    if (decision == null) {
      decide(cause);
    }
  }

  /** Returns the agreed cause, or null while answers are due. */
  public @Nullable Failure poll() {
    long timeout = proposer ? ANSWER_TIMEOUT_NANOS : 2 * ANSWER_TIMEOUT_NANOS;
    if (decision == null && (clock.now() - beganAt > timeout || !awaitsAnyone())) {
      decide(best());
    }
    return decision;
  }

  /** Stops waiting for answers. */
  public Failure conclude() {
    return decision == null ? decide(best()) : decision;
  }

  /** Tells every peer the decision, also if this rank has proposed nothing. */
  void repeatDecision() {
    broadcast(FrameType.DECIDED, conclude());
  }

  /** Prefers the likeliest root cause, then the rank that most accuse, then the lowest proposer. */
  private Failure best() {

    Comparator<Failure> order =
        Comparator.comparing(Failure::kind).thenComparingLong(cause -> -accusers(cause));
    return Collections.min(proposals.values(), order);
  }

  private long accusers(Failure cause) {
    return cause.rank().isEmpty()
        ? 0
        : proposals.values().stream().filter(other -> other.rank().equals(cause.rank())).count();
  }

  private Failure decide(Failure cause) {
    decision = cause;
    if (proposer) {
      broadcast(FrameType.DECIDED, cause);
    }
    return cause;
  }

  private boolean awaitsAnyone() {
    for (Link link : links.all()) {
      boolean due = proposer ? !answered.get(link.peer) : proposals.containsKey(link.peer);
      if (due && listens(link) && !health.isQuiet(link.peer)) {
        return true;
      }
    }
    return false;
  }

  private boolean listens(Link link) {
    return isFatal() ? link.isOpen() : link.isInSameEpoch();
  }

  private void broadcast(FrameType type, Failure cause) {
    for (Link link : links.all()) {
      if (!link.isClosed()) {
        Bodies.putFailure(link.control(type, operation, argument), cause);
      }
    }
  }
}
