package dev.dovetail.engine.internal.config;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The place in a job that a launcher gave this process. Library and command both read it here.
 *
 * @param ranksOnHost the job's ranks on this host; all of them where no launcher says
 */
public record Placement(Launcher launcher, int rank, int ranks, int ranksOnHost) {
  /** Each rank holds a socket for every other, so a larger job would run out of ports. */
  public static final int MAX_RANKS = 65_535;

  /** Ranks from launchers that set no count: PMIx servers, and Cray's PALS and ALPS. */
  private static final List<String> RANKS_WITHOUT_COUNT =
      List.of("PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE");

  /**
   * Returns what the innermost launcher says, or nothing if no launcher started this process.
   *
   * @throws IllegalArgumentException naming the variables, if they are bad or give no rank count
   */
  public static Optional<Placement> of(Variables variables) {
    for (Launcher launcher : Launcher.values()) {
      if (launcher == Launcher.SLURM) {
        // MPICH's -pmi-port sets only this. Slurm's variables then describe its proxies.
        refuseIfSet(variables, "PMI_ID");
      }
      Optional<Placement> placement = from(launcher, variables);
      if (placement.isPresent()) {
        return placement;
      }
    }
    RANKS_WITHOUT_COUNT.forEach(name -> refuseIfSet(variables, name));
    return Optional.empty();
  }

  /**
   * Checks a rank and a rank count.
   *
   * @throws IllegalArgumentException if no job can have them
   */
  public static void check(int rank, int ranks) {
    if (ranks < 1 || ranks > MAX_RANKS) {
      throw new IllegalArgumentException("a job has 1 to " + MAX_RANKS + " ranks, not " + ranks);
    }
    if (rank < 0 || rank >= ranks) {
      throw new IllegalArgumentException(
          "the rank must be from 0 to " + (ranks - 1) + " in a job of " + ranks + ", not " + rank);
    }
  }

  private static Optional<Placement> from(Launcher launcher, Variables variables) {
    String rankName = launcher.rankVariable;
    String ranksName = launcher.ranksVariable;
    Optional<Integer> rank = variables.parse(rankName, Variables::integer);
    Optional<Integer> ranks = variables.parse(ranksName, Variables::integer);
    // Slurm gives a batch script rank 0, although no step runs.
    boolean batchScript = launcher == Launcher.SLURM && rank.equals(Optional.of(0));
    if (ranks.isEmpty() && (rank.isEmpty() || batchScript)) {
      return Optional.empty();
    }
    if (rank.isEmpty() || ranks.isEmpty()) {
      throw new IllegalArgumentException(
          "%s is set but %s is not: set both or neither"
              .formatted(
                  rank.isEmpty() ? ranksName : rankName, rank.isEmpty() ? rankName : ranksName));
    }
    try {
      check(rank.get(), ranks.get());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(rankName + " and " + ranksName + ": " + e.getMessage(), e);
    }
    int onHost = Math.min(ranks.get(), ranksOnHost(launcher, variables).orElse(ranks.get()));
    return Optional.of(new Placement(launcher, rank.get(), ranks.get(), onHost));
  }

  /** An outer launcher's count applies only if it describes the same rank of the same job size. */
  private static Optional<Integer> ranksOnHost(Launcher inner, Variables variables) {
    return Arrays.stream(Launcher.values())
        .filter(
            each -> variables.text(each.rankVariable).equals(variables.text(inner.rankVariable)))
        .filter(
            each -> variables.text(each.ranksVariable).equals(variables.text(inner.ranksVariable)))
        .flatMap(each -> each.ranksOnHost(variables).stream())
        .findFirst();
  }

  private static void refuseIfSet(Variables variables, String rankName) {
    if (variables.text(rankName).isPresent()) {
      throw new IllegalArgumentException(
          ("%s is set, but its launcher gives no rank count: set DOVETAIL_RANK=$%s and"
                  + " DOVETAIL_RANKS in each process, or 0 and 1 to run alone")
              .formatted(rankName, rankName));
    }
  }
}
