package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.launch.ShutdownSignal;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Picks the root cause of a run's failure from its ranks' results. Among equals, the first wins.
 */
final class RootCause {
  private @Nullable Failure chosen;
  private Priority priority = Priority.BLAMES_OTHER;

  /** A later constant takes precedence. */
  private enum Priority {
    /** A rank blames another, or nobody. */
    BLAMES_OTHER,
    /** A rank blames itself. */
    BLAMES_SELF,
    /** The launcher saw a rank die or freeze. */
    RANK_LOST,
    BAD_INPUT,
    INTERRUPTION
  }

  void add(int rank, RankResult result) {
    Failure failure = result.failure();
    if (failure == null) {
      return;
    }
    if (result.badInput()) {
      offer(failure, Priority.BAD_INPUT);
    } else if (!failure.rank().equals(OptionalInt.of(rank))) {
      offer(failure, Priority.BLAMES_OTHER);
    } else {
      boolean died = result.report() == null && failure.kind() == Failure.Kind.PEER_LOST;
      offer(failure, died ? Priority.RANK_LOST : Priority.BLAMES_SELF);
    }
  }

  void interrupted() {
    offer(ShutdownSignal.INTERRUPTED, Priority.INTERRUPTION);
  }

  boolean any() {
    return chosen != null;
  }

  OptionalInt blamed() {
    return chosen == null ? OptionalInt.empty() : chosen.rank();
  }

  RunOutcome outcome(List<RankReport> reports) {
    return new RunOutcome(reports, chosen, priority == Priority.BAD_INPUT);
  }

  private void offer(Failure failure, Priority offered) {
    if (chosen == null || offered.compareTo(priority) > 0) {
      chosen = failure;
      priority = offered;
    }
  }
}
