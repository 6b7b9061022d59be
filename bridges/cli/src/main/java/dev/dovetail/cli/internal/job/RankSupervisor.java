package dev.dovetail.cli.internal.job;

import dev.dovetail.engine.Options;
import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a run is over and which rank caused its failure. It has no clock or thread: the
 * launcher steps it with the time that has passed.
 */
final class RankSupervisor {
  // After the first failure. The engine spreads the cause by itself, so ranks get time to agree on
  // it; then they are asked to stop. The blamed rank may be frozen, so it is not waited for long.
  static final Duration ASK_TO_STOP = Duration.ofSeconds(1);
  static final Duration KILL_BLAMED = Duration.ofSeconds(3);
  static final Duration KILL_ALL = Duration.ofSeconds(20);

  private final List<? extends RankHandle> ranks;
  private final Duration startLimit;
  private final Duration silenceLimit;
  private final RankStatus[] statuses;
  private final RootCause causes = new RootCause();
  private Duration sinceFailure = Duration.ZERO;
  private boolean stopping;

  private static final class RankStatus {
    boolean finished;
    boolean hadHeartbeat;
    Duration silence = Duration.ZERO;
    @Nullable RankReport report;
  }

  RankSupervisor(List<? extends RankHandle> ranks, Options options) {
    this.ranks = ranks;
    startLimit = options.startTimeout();
    // The engine detects a silent peer first. This catches a rank that no peer is waiting for.
    silenceLimit = options.peerTimeout().plus(KILL_BLAMED);
    statuses = new RankStatus[ranks.size()];
    Arrays.setAll(statuses, rank -> new RankStatus());
  }

  /** Polls every rank, and returns whether all have reported or been killed. */
  boolean step(Duration passed, boolean interrupted) {
    if (causes.any()) {
      sinceFailure = sinceFailure.plus(passed);
    }
    if (interrupted && !stopping) {
      causes.interrupted();
    }
    boolean over = true;
    for (int rank = 0; rank < statuses.length; rank++) {
      if (!statuses[rank].finished) {
        poll(rank, passed);
      }
      over &= statuses[rank].finished;
    }
    if (!stopping && (interrupted || sinceFailure.compareTo(ASK_TO_STOP) >= 0)) {
      stopping = true;
      ranks.forEach(RankHandle::stop);
    }
    return over;
  }

  /** Returns the progress of all ranks together, from 0 to 1. */
  double progress() {
    return ranks.stream().mapToLong(RankHandle::progress).average().orElse(0) / RankRun.COMPLETE;
  }

  RunOutcome outcome() {
    return causes.outcome(
        Arrays.stream(statuses).map(status -> status.report).filter(Objects::nonNull).toList());
  }

  private void poll(int rank, Duration passed) {
    RankStatus status = statuses[rank];
    RankHandle handle = ranks.get(rank);
    RankResult result = handle.result();
    if (result != null) {
      status.finished = true;
      status.report = result.report();
      // A failure after the stop request is an effect of it. Bad input was found before it.
      if (!stopping || result.badInput()) {
        causes.add(rank, result);
      }
      return;
    }
    boolean heartbeat = handle.pollHeartbeat();
    status.hadHeartbeat |= heartbeat;
    status.silence = heartbeat ? Duration.ZERO : status.silence.plus(passed);
    boolean frozen = status.silence.compareTo(status.hadHeartbeat ? silenceLimit : startLimit) > 0;
    if (frozen && !stopping) {
      String text =
          "rank "
              + rank
              + " is frozen: no sign of life for "
              + Durations.format(status.silence.toNanos());
      causes.add(rank, new RankResult(null, Failure.of(Failure.Kind.PEER_LOST, rank, text), false));
    }
    boolean blamedAndSilent =
        causes.blamed().equals(OptionalInt.of(rank))
            && sinceFailure.compareTo(ASK_TO_STOP) >= 0
            && status.silence.compareTo(KILL_BLAMED) >= 0;
    if (frozen || blamedAndSilent || sinceFailure.compareTo(KILL_ALL) >= 0) {
      status.finished = true;
      handle.kill();
    }
  }
}
