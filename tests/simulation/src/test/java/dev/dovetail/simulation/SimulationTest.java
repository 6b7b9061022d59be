package dev.dovetail.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.simulation.workload.Simulation;
import dev.dovetail.simulation.world.Branch;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SimulationTest {
  @Test
  void hundredsOfSeedsKeepEveryInvariantAndReachEveryRareBranch() {
    Campaign campaign = new Campaign();
    campaign.run(0, 500, 0);
    // Any change to the engine changes what a seed does, so a rare branch may take a few more.
    for (int seed = 500; seed < 2_000 && !campaign.missed().isEmpty(); seed++) {
      campaign.run(seed, 1, 0);
    }
    assertThat(campaign.failures()).isEmpty();
    assertThat(Math.min(campaign.failedQueries, campaign.succeededQueries)).isGreaterThan(500);
    assertThat(campaign.missed()).as("branches that were never reached").isEmpty();
  }

  @Test
  void aSeedReplaysExactlyWithOrWithoutALog() {
    Set<Long> traces = new HashSet<>();
    for (int seed = 0; seed < 30; seed++) {
      Simulation.Outcome first = Simulation.run(seed, 0, null);
      assertThat(Simulation.run(seed, 0, seed < 5 ? line -> {} : null)).isEqualTo(first);
      traces.add(first.trace());
    }
    assertThat(traces).hasSize(30);
  }

  @Test
  void sixtyFourRanksGetByOnTheSmallestBudget() {
    assertThat(Simulation.run(1, 64, null).reached()).contains(Branch.SMALLEST_BUDGET);
  }
}
