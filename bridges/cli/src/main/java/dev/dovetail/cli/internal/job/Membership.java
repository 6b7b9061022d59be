package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.engine.internal.config.Launcher;
import dev.dovetail.engine.internal.config.Placement;
import dev.dovetail.engine.internal.config.Variables;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A process's rank in a job.
 *
 * @param ranksOnHost how many of the ranks share this host's memory
 */
record Membership(int rank, int ranks, int ranksOnHost) {
  /**
   * Returns the rank that a launcher gave this process, or null if it should start its own ranks. A
   * lone task of a job manager does that, and so does one whose options ask for it.
   */
  static @Nullable Membership toJoin(
      Map<String, String> environment, @Nullable Integer askedRanks, boolean inProcess) {
    Placement given = placement(environment);
    if (given == null) {
      return null;
    }
    boolean ours = given.launcher() == Launcher.DOVETAIL;
    if (!inProcess && (askedRanks == null || askedRanks == given.ranks())) {
      return given.ranks() > 1 || ours
          ? new Membership(given.rank(), given.ranks(), given.ranksOnHost())
          : null;
    }
    if (given.ranks() > 1 && ours) {
      throw new BadInput(
          "this process is rank %d of %d (DOVETAIL_RANK is set), so leave out %s"
              .formatted(given.rank(), given.ranks(), inProcess ? "--in-process" : "--ranks"));
    }
    return null;
  }

  private static @Nullable Placement placement(Map<String, String> environment) {
    try {
      return Placement.of(new Variables(environment)).orElse(null);
    } catch (IllegalArgumentException e) {
      throw new BadInput(ErrorText.describe(e), e);
    }
  }
}
