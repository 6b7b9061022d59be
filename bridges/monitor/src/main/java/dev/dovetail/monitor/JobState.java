package dev.dovetail.monitor;

import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.trace.FailureData;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job at one moment: each rank's state, the failure and the stall. Immutable. */
final class JobState {
  static final long SILENT_NANOS = 3_000_000_000L;

  /**
   * A rank's latest update, if it has sent one, how long ago that was, and its stacks in this
   * stall.
   */
  record LastUpdate(
      @Nullable RankUpdate update, long ageNanos, List<RankUpdate.ThreadStack> stacks) {
    boolean isClosed() {
      return update != null && update.closed();
    }

    /** Returns the update if it still describes the rank. */
    @Nullable RankUpdate current() {
      return ageNanos < SILENT_NANOS && !isClosed() ? update : null;
    }
  }

  final String name;
  final List<LastUpdate> ranks;
  final List<RankState> states;
  final @Nullable Failure error;
  final @Nullable StallChain stall;
  private final boolean over;

  JobState(String name, List<LastUpdate> ranks, @Nullable Failure launchersFailure) {
    this.name = name;
    this.ranks = ranks;
    List<RankUpdate> updates =
        ranks.stream().map(LastUpdate::update).filter(Objects::nonNull).toList();
    long timeout =
        Math.max(
            SILENT_NANOS, updates.stream().mapToLong(RankUpdate::peerTimeoutNanos).max().orElse(0));
    // While a rank runs, a silent one is alive: it would have been missed.
    boolean anyRuns =
        ranks.stream()
            .map(LastUpdate::current)
            .anyMatch(update -> update != null && update.failure() == null);
    RankState[] found =
        ranks.stream()
            .map(rank -> stateOf(rank, !anyRuns && rank.ageNanos >= timeout))
            .toArray(RankState[]::new);
    Failure agreed =
        FailureData.rootCause(
                updates.stream().filter(update -> !hasExited(update)).map(RankUpdate::failure))
            .map(JobState::toFailure)
            .orElse(null);
    Failure cause =
        agreed == null && launchersFailure != null ? abortedIfClosed(launchersFailure) : agreed;
    int culprit = blamedRank(cause);
    if (cause != null && culprit >= 0) {
      if (cause.kind() == Failure.Kind.PEER_LOST) {
        found[culprit] = RankState.LOST;
      } else if (found[culprit] == RankState.ENDED) {
        found[culprit] = RankState.FAILED;
      }
    }
    this.states = List.of(found);
    this.error = cause != null ? cause : unreportedLoss();
    this.stall = StallChain.of(ranks);
    this.over =
        IntStream.range(0, found.length)
            .allMatch(
                rank ->
                    ranks.get(rank).isClosed()
                        || found[rank] == RankState.LOST
                        || ranks.get(rank).ageNanos >= timeout);
  }

  /** Returns whether no more is expected of any rank. */
  boolean isOver() {
    return over;
  }

  /** Returns the rank of this job that a failure blames, or -1. */
  int blamedRank(@Nullable Failure failure) {
    int rank = failure == null ? -1 : failure.rank().orElse(-1);
    return rank >= 0 && rank < ranks.size() ? rank : -1;
  }

  List<Integer> ranksIn(RankState state) {
    return IntStream.range(0, states.size())
        .filter(rank -> states.get(rank) == state)
        .boxed()
        .toList();
  }

  /** A rank that was never heard may have ended before the monitor began. */
  private static RankState stateOf(LastUpdate rank, boolean timedOut) {
    RankUpdate update = rank.update;
    if (update == null) {
      return RankState.SILENT;
    }
    if (update.failure() != null) {
      return hasExited(update) ? RankState.LOST : RankState.FAILED;
    }
    if (update.closed()) {
      return RankState.ENDED;
    }
    return timedOut
        ? RankState.LOST
        : rank.ageNanos < SILENT_NANOS ? RankState.RUNNING : RankState.SILENT;
  }

  @SuppressWarnings("EnumOrdinal") // as FailureData defines it
  private static Failure toFailure(FailureData data) {
    return new Failure(
        Failure.Kind.values()[data.kind()],
        data.rank() < 0 ? OptionalInt.empty() : OptionalInt.of(data.rank()),
        data.text());
  }

  /**
   * Returns whether a rank says that it is lost itself. Several may, and then none is the cause.
   */
  private static boolean hasExited(RankUpdate update) {
    FailureData failure = update.failure();
    return update.closed()
        && failure != null
        && failure.rank() == update.rank()
        && toFailure(failure).kind() == Failure.Kind.PEER_LOST;
  }

  /**
   * A launcher sees only an exit status, and so reports a lost rank. The rank's last update tells
   * whether it had closed its engine first, in which case it was not lost.
   */
  private Failure abortedIfClosed(Failure exit) {
    int rank = blamedRank(exit);
    RankUpdate update = rank < 0 ? null : ranks.get(rank).update();
    boolean closed = update != null && update.closed() && !hasExited(update);
    return closed && exit.kind() == Failure.Kind.PEER_LOST
        ? Failure.of(Failure.Kind.ABORTED, rank, exit.text())
        : exit;
  }

  private @Nullable Failure unreportedLoss() {
    List<Integer> lost = ranksIn(RankState.LOST);
    return lost.isEmpty()
        ? null
        : new Failure(
            Failure.Kind.PEER_LOST,
            lost.size() == 1 ? OptionalInt.of(lost.get(0)) : OptionalInt.empty(),
            JobWording.ranks(lost)
                + " went without closing the engine: exited, killed, frozen or cut off from the monitor");
  }
}
