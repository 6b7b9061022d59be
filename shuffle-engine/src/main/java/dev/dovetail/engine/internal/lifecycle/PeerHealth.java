package dev.dovetail.engine.internal.lifecycle;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.profile.Failure;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What this rank knows of the others' health. */
public final class PeerHealth {
  private final int rank;
  private final Links links;
  private final Lifecycle lifecycle;
  private final @Nullable Failure[] absent;
  private final int[] waitingFor;
  private int absentCount;

  public PeerHealth(JobRanks ranks, Links links, Lifecycle lifecycle) {
    this.rank = ranks.self();
    this.links = links;
    this.lifecycle = lifecycle;
    this.absent = new Failure[ranks.count()];
    this.waitingFor = new int[ranks.count()];
    Arrays.fill(waitingFor, -1);
  }

  /** Returns why a peer has left this epoch: it reset, closed or was lost. */
  public @Nullable Failure absence(int peer) {
    return absent[peer];
  }

  /**
   * As {@link #absence}, but null while ranks agree on a failure, of which that is one proposal.
   */
  public @Nullable Failure agreedAbsence(int peer) {
    return lifecycle.isAgreeing() ? null : absent[peer];
  }

  public boolean isAnyAbsent() {
    return absentCount > 0;
  }

  public void setAbsence(int peer, @Nullable Failure why) {
    absentCount += (why == null ? 0 : 1) - (absent[peer] == null ? 0 : 1);
    absent[peer] = why;
  }

  /** Returns the rank that a peer last said it was waiting for, or -1. */
  public int waitingFor(int peer) {
    return waitingFor[peer];
  }

  void setWaitingFor(int peer, int awaited) {
    waitingFor[peer] = awaited;
  }

  /** Returns whether a peer that is still connected has missed several heartbeats. */
  public boolean isQuiet(int peer) {
    return peer != rank && links.to(peer).isOpen() && hasMissedHeartbeats(links.to(peer));
  }

  public boolean isAnyQuiet() {
    return links.all().stream().anyMatch(link -> isQuiet(link.peer));
  }

  boolean hasMissedHeartbeats(Link link) {
    return link.silenceNanos() > lifecycle.settings().peerTimeoutNanos() / 2;
  }
}
