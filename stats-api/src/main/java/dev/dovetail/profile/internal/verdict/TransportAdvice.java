package dev.dovetail.profile.internal.verdict;

import static dev.dovetail.profile.internal.trace.LinkFigures.sum;

import dev.dovetail.profile.internal.replay.Replay;
import dev.dovetail.profile.internal.replay.Use;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.LinkFigures;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.stats.internal.Catalogue;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Suggests shared memory or compression when the senders waited for full sockets, and a replay with
 * that waiting halved is much shorter. The faster codec shrinks text to about half.
 */
public final class TransportAdvice {
  private static final double LEAST_SHARE = 0.15;
  private static final double LEAST_NANOS = 250e6;

  /** In bytes a nanosecond. A rank that sends faster gains nothing from a codec. */
  private static final double SLOW_RATE = 0.15;

  private TransportAdvice() {}

  /** Returns a clause for the headline. */
  public static Optional<String> of(RunData run, Replay replay) {
    if (run.isQuery()) {
      return Optional.empty();
    }
    List<Long> waits = run.ranks().stream().map(TransportAdvice::fullNanos).toList();
    long longest = Collections.max(waits);
    RankData sender = run.ranks().get(waits.indexOf(longest));
    double full = (double) longest;
    double transfer = replay.path().shares().getOrDefault(Use.TRANSFER, 0.0) * replay.nanos();
    if (Math.min(full, transfer) < LEAST_NANOS) {
      return Optional.empty();
    }
    double saved = replay.savedByTransfers(Math.min(1, full / transfer) / 2);
    double whole = run.seconds() * 1e9;
    if (saved < Math.max(LEAST_NANOS, LEAST_SHARE * whole)) {
      return Optional.empty();
    }
    return remedy(sender, full)
        .map(
            remedy ->
                "the sockets were full, so try %s, the run takes about %s instead of %s"
                    .formatted(remedy, Wording.nanos(whole - saved), Wording.nanos(whole)));
  }

  private static Optional<String> remedy(RankData rank, double fullNanos) {
    boolean compress =
        sum(rank.window(), Catalogue.COMPRESSION_INPUT) == 0
            && (double) sum(rank.window(), Catalogue.WIRE_SEND) < SLOW_RATE * fullNanos;
    if (sum(rank.lifetime(), Catalogue.PEERS_ON_HOST) != rank.ranks() - 1) {
      return compress
          ? Optional.of("DOVETAIL_COMPRESSION=auto: if the data shrinks to half")
          : Optional.empty();
    }
    return LinkFigures.sharedMemoryPeers(rank).isEmpty()
        ? Optional.of(
            "DOVETAIL_TRANSPORT=shm (if that is set, the ranks' logs say why it is not used)"
                + (compress ? " or else DOVETAIL_COMPRESSION=auto" : "")
                + ": if that halves the waits for them")
        : Optional.empty();
  }

  /** Returns the longest of a rank's waits for one peer's socket, since they overlap. */
  private static long fullNanos(RankData rank) {
    return rank.window().series(Catalogue.WAIT.name()).entrySet().stream()
        .filter(series -> "socket-full".equals(series.getKey().asMap().get("cause")))
        .mapToLong(series -> series.getValue().sum())
        .max()
        .orElse(0);
  }
}
