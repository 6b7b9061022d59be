package dev.dovetail.monitor;

import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.trace.FailureData;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job at one moment: each rank's state, the failure and the stall. Immutable. */
final class JobState {
  static final long SILENT_NANOS = 3_000_000_000L;

  /**
   * A rank's latest update, if it has sent one, how long ago that was, and its stacks in this
   * stall.
   */
  record Heard(@Nullable RankUpdate update, long ageNanos, List<RankUpdate.ThreadStack> stacks) {
    boolean isClosed() {
      return update != null && update.closed();
    }

    /** Returns the update if it still describes the rank. */
    @Nullable RankUpdate current() {
      return ageNanos < SILENT_NANOS && !isClosed() ? update : null;
    }
  }

  final String name;
  final List<Heard> ranks;
  final List<RankState> states;
  final @Nullable Failure error;
  final @Nullable StallChain stall;
  private final boolean over;

  JobState(String name, List<Heard> ranks, @Nullable Failure launchersFailure) {
    this.name = name;
    this.ranks = ranks;
    List<RankUpdate> updates = ranks.stream().map(Heard::update).filter(Objects::nonNull).toList();
    long timeout =
        Math.max(
            SILENT_NANOS, updates.stream().mapToLong(RankUpdate::peerTimeoutNanos).max().orElse(0));
    // While a rank runs, a silent one is alive: it would have been missed.
    boolean anyRuns =
        ranks.stream()
            .map(Heard::current)
            .anyMatch(update -> update != null && update.failure() == null);
    RankState[] found =
        ranks.stream()
            .map(rank -> stateOf(rank, !anyRuns && rank.ageNanos >= timeout))
            .toArray(RankState[]::new);
    Failure agreed = rootCause(updates);
    Failure cause = agreed != null ? agreed : withKind(launchersFailure);
    int culprit = cause == null ? -1 : cause.rank().orElse(-1);
    if (cause != null && culprit >= 0 && culprit < found.length) {
      found[culprit] =
          cause.kind() == Failure.Kind.PEER_LOST
              ? RankState.LOST
              : found[culprit] == RankState.ENDED ? RankState.FAILED : found[culprit];
    }
    this.states = List.of(found);
    this.error = cause != null ? cause : lossWithoutWitness();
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

  List<Integer> ranksIn(RankState state) {
    return IntStream.range(0, states.size())
        .filter(rank -> states.get(rank) == state)
        .boxed()
        .toList();
  }

  /** A rank that was never heard may have ended before the monitor began. */
  private static RankState stateOf(Heard rank, boolean givenUp) {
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
    return givenUp
        ? RankState.LOST
        : rank.ageNanos < SILENT_NANOS ? RankState.RUNNING : RankState.SILENT;
  }

  /** Prefers the kind that is likeliest to be a cause, and then what most ranks say. */
  private static @Nullable Failure rootCause(List<RankUpdate> updates) {
    Map<FailureData, Long> counts =
        updates.stream()
            .filter(update -> !hasExited(update))
            .map(RankUpdate::failure)
            .filter(Objects::nonNull)
            .collect(
                Collectors.groupingBy(
                    failure -> failure, LinkedHashMap::new, Collectors.counting()));
    return counts.entrySet().stream()
        .min(
            Comparator.comparingInt((Map.Entry<FailureData, Long> entry) -> entry.getKey().kind())
                .thenComparingLong(entry -> -entry.getValue()))
        .map(entry -> toFailure(entry.getKey()))
        .orElse(null);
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

  /** A process that fails after it has closed its engine was not lost. */
  private @Nullable Failure withKind(@Nullable Failure launchers) {
    RankUpdate update =
        launchers == null || launchers.kind() != Failure.Kind.PEER_LOST
            ? null
            : launchers.rank().stream()
                .filter(rank -> rank >= 0 && rank < ranks.size())
                .mapToObj(ranks::get)
                .findAny()
                .map(Heard::update)
                .orElse(null);
    return launchers != null && update != null && update.closed() && !hasExited(update)
        ? new Failure(Failure.Kind.ABORTED, launchers.rank(), launchers.text())
        : launchers;
  }

  private @Nullable Failure lossWithoutWitness() {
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
