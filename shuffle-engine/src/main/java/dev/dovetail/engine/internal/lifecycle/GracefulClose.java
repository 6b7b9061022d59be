package dev.dovetail.engine.internal.lifecycle;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.profile.Failure;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Sends BYE, half-closes, and reads to the end of each stream under a deadline. A socket that is
 * closed with unread bytes resets the connection, and the peer may lose our last frames.
 */
public final class GracefulClose {
  private static final long TIMEOUT_NANOS = 3_000_000_000L;

  private final JobRanks ranks;
  private final Lifecycle lifecycle;
  private final Links links;
  private final PeerHealth health;
  private final FailureCoordinator failures;
  private final Workload workload;
  private final LoopClock clock;
  private boolean begun;
  private long beganAt;
  private List<Link> awaited = List.of();

  public GracefulClose(
      JobRanks ranks,
      Lifecycle lifecycle,
      Links links,
      PeerHealth health,
      FailureCoordinator failures,
      Workload workload,
      LoopClock clock) {
    this.ranks = ranks;
    this.lifecycle = lifecycle;
    this.links = links;
    this.health = health;
    this.failures = failures;
    this.workload = workload;
    this.clock = clock;
  }

  public void begin() {
    beganAt = begun ? beganAt : clock.now();
    begun = true;
  }

  public boolean hasBegun() {
    return begun;
  }

  /** Lets agreements end first; returns whether the connections may be closed. */
  public boolean advance() {
    boolean overdue = clock.now() - beganAt > TIMEOUT_NANOS;
    if (lifecycle.state() == Lifecycle.State.CLOSED) {
      return overdue || awaited.stream().allMatch(Link::isClosed);
    }
    if (overdue || !(lifecycle.isAgreeing() || workload.isAnyFailing())) {
      endWorkAndSendBye(ranks.blame(Failure.Kind.CLOSED, ranks.self(), "closed its engine"));
    }
    return false;
  }

  public void endWorkAndSendBye(Failure why) {
    failures.conclude();
    Failure cause = lifecycle.close(why);
    workload.endOperations(cause);
    workload.endMessages(cause);
    workload.dropReceived(why);
    workload.failMemoryWaits(cause);
    // Also a peer that is no longer read from, since it has yet to learn why.
    awaited = links.all().stream().filter(link -> !health.hasMissedHeartbeats(link)).toList();
    Failure reason = lifecycle.firstFailure();
    for (Link link : links.all()) {
      if (!link.isClosed()) {
        ByteBuffer body = link.control(FrameType.BYE, 0, 0);
        if (reason != null) {
          Bodies.putFailure(body, reason);
        }
        link.shutDown();
      }
    }
  }
}
