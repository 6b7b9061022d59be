package dev.dovetail.engine.internal.lifecycle;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.profile.Failure;
import java.nio.ByteBuffer;

/**
 * Notices peers that are frozen or cut off. Pings come from the loop, so they depend on neither
 * disk nor users' code. They also measure clock offsets, and say whom the sender is waiting for.
 */
public final class Heartbeats {
  private static final long LONGEST_INTERVAL_NANOS = 1_000_000_000;

  /** So many round trips follow each other at the start, to know the clocks early. */
  private static final int FIRST_SAMPLES = 4;

  private final JobRanks ranks;
  private final Lifecycle lifecycle;
  private final Links links;
  private final PeerHealth health;
  private final FailureCoordinator failures;
  private final Workload workload;
  private final LoopClock clock;
  private final EngineListener listener;
  private long pingedAt;

  public Heartbeats(
      JobRanks ranks,
      Lifecycle lifecycle,
      Links links,
      PeerHealth health,
      FailureCoordinator failures,
      Workload workload,
      LoopClock clock,
      EngineListener listener) {
    this.ranks = ranks;
    this.lifecycle = lifecycle;
    this.links = links;
    this.health = health;
    this.failures = failures;
    this.workload = workload;
    this.clock = clock;
    this.listener = listener;
    this.pingedAt = clock.now();
  }

  public long intervalNanos() {
    long eighth = lifecycle.settings().peerTimeoutNanos() / 8;
    return Math.max(1_000_000, Math.min(eighth, LONGEST_INTERVAL_NANOS));
  }

  /** Returns whether a peer's clock has been measured. */
  static boolean knowsClock(Link link) {
    return link.clockOffset.samples() >= FIRST_SAMPLES;
  }

  /** Call it after the channels have been read. */
  public void tick() {
    long now = clock.now();
    if (now - pingedAt >= intervalNanos()) {
      pingedAt = now;
      int awaited = workload.awaitedRank(intervalNanos());
      for (Link link : links.all()) {
        if (link.isOpen() && link.peerEpoch() >= 0 && !link.hasControlsToSend()) {
          ping(link, awaited);
        }
      }
    }
    for (Link link : links.all()) {
      EpochSettings settings = lifecycle.settings();
      long timeout =
          link.peerEpoch() < 0 ? settings.startTimeoutNanos() : settings.peerTimeoutNanos();
      if (link.isOpen() && link.silenceNanos() > timeout) {
        failures.onPeerLost(link.peer, silent(link, timeout));
        link.disconnect();
      }
    }
  }

  /** This rank itself was paused, which says nothing about its peers. */
  public void extendDeadlines(long pauseNanos) {
    links.all().forEach(link -> link.discountSilence(pauseNanos));
  }

  public void ping(Link link, int awaited) {
    link.control(FrameType.PING, 0, awaited).putLong(clock.read());
  }

  public void onPing(Link link, FrameHeader header, ByteBuffer body) throws WireException {
    if (header.argument < -1 || header.argument >= ranks.count()) {
      throw new WireException("a heartbeat that names rank " + header.argument);
    }
    health.setWaitingFor(link.peer, header.argument);
    long sentAt = Bodies.require(body, Long.BYTES).getLong();
    link.control(FrameType.PONG, 0, 0).putLong(sentAt).putLong(clock.read());
  }

  public void onPong(Link link, ByteBuffer body) throws WireException {
    long sentAt = Bodies.require(body, 2 * Long.BYTES).getLong();
    if (link.clockOffset.sample(sentAt, body.getLong(), clock.read())) {
      listener.clockMeasured(
          link.peer, link.clockOffset.offsetNanos(), link.clockOffset.errorNanos());
    }
    if (!knowsClock(link)) {
      ping(link, -1);
    }
  }

  /** A rank that hears nobody is more likely cut off itself than all the others are dead. */
  private Failure silent(Link link, long nanos) {
    String time = Durations.format(nanos);
    boolean hearsNobody =
        links.all().size() > 1
            && links.all().stream().allMatch(other -> health.isQuiet(other.peer));
    String what =
        hearsNobody
            ? "is cut off: it has heard from no rank for " + time
            : "has been silent for " + time + ": it is frozen or cut off";
    return ranks.blame(Failure.Kind.PEER_LOST, hearsNobody ? ranks.self() : link.peer, what);
  }
}
