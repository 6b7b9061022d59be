package dev.dovetail.simulation;

import dev.dovetail.simulation.workload.QuerySimulation;
import dev.dovetail.simulation.workload.Simulation;
import dev.dovetail.simulation.world.Branch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Runs many seeds, and adds up which rare branches they reach. */
public final class Campaign {
  private final Map<Branch, Integer> seedsByBranch = new EnumMap<>(Branch.class);
  private final List<AssertionError> failures = new ArrayList<>();
  long failedQueries;
  long succeededQueries;
  private long steps;
  private long trace;

  Campaign() {
    Arrays.stream(Branch.values()).forEach(branch -> seedsByBranch.put(branch, 0));
  }

  void run(long firstSeed, int seeds, int ranks) {
    for (long seed = firstSeed; seed < firstSeed + seeds; seed++) {
      try {
        int[] queries = QuerySimulation.run(seed);
        failedQueries += queries[0];
        succeededQueries += queries[1];
        Simulation.Outcome outcome = Simulation.run(seed, ranks, null);
        outcome.reached().forEach(branch -> seedsByBranch.merge(branch, 1, Integer::sum));
        steps += outcome.steps();
        trace = 31 * trace + outcome.trace();
      } catch (AssertionError e) {
        failures.add(e);
      }
    }
  }

  /** Takes {@code seeds FIRST COUNT [RANKS]} or {@code replay SEED [RANKS]}. */
  public static void main(String[] arguments) {
    if (arguments.length >= 2 && arguments[0].equals("replay")) {
      System.out.println(
          Simulation.run(Long.parseLong(arguments[1]), ranks(arguments, 2), System.out::println));
    } else if (arguments.length >= 3 && arguments[0].equals("seeds")) {
      int seeds = Integer.parseInt(arguments[2]);
      Campaign campaign = new Campaign();
      campaign.run(Long.parseLong(arguments[1]), seeds, ranks(arguments, 3));
      campaign.failures.forEach(failure -> System.out.println(failure.getMessage()));
      System.out.println(campaign);
      boolean covered = seeds < 1_000 || campaign.missed().isEmpty();
      System.exit(campaign.failures.isEmpty() && covered ? 0 : 1);
    } else {
      System.err.println("usage: seeds FIRST COUNT [RANKS] | replay SEED [RANKS]");
      System.exit(2);
    }
  }

  List<AssertionError> failures() {
    return failures;
  }

  List<Branch> missed() {
    return seedsByBranch.keySet().stream().filter(one -> seedsByBranch.get(one) == 0).toList();
  }

  @Override
  public String toString() {
    return "seeds that reached each branch: %s%nnever reached: %s%nqueries on a rank: %d failed as planned, %d succeeded%n%d failed, %d steps, trace %016x"
        .formatted(
            seedsByBranch,
            missed(),
            failedQueries,
            succeededQueries,
            failures.size(),
            steps,
            trace);
  }

  private static int ranks(String[] arguments, int index) {
    return arguments.length > index ? Integer.parseInt(arguments[index]) : 0;
  }
}
