package dev.dovetail.cli.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.cli.internal.input.BadInput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MembershipTest {
  private static final Map<String, String> OURS =
      Map.of("DOVETAIL_RANK", "1", "DOVETAIL_RANKS", "3");
  private static final Map<String, String> SRUN =
      Map.of("SLURM_PROCID", "1", "SLURM_NTASKS", "3", "SLURM_STEP_NUM_TASKS", "3");

  @Test
  void aProcessJoinsTheJobOfEveryKnownLauncher() {
    for (Map<String, String> environment :
        List.of(
            OURS,
            SRUN,
            Map.of("PMI_RANK", "1", "PMI_SIZE", "3"),
            Map.of("OMPI_COMM_WORLD_RANK", "1", "OMPI_COMM_WORLD_SIZE", "3"),
            Map.of("RANK", "1", "WORLD_SIZE", "3"))) {
      assertThat(Membership.toJoin(environment, null, false)).isEqualTo(new Membership(1, 3, 3));
      assertThat(Membership.toJoin(environment, 3, false)).isEqualTo(new Membership(1, 3, 3));
    }
  }

  @Test
  void aBatchScriptOrALoneTaskStartsItsOwnRanks() {
    assertThat(Membership.toJoin(Map.of("SLURM_PROCID", "0", "SLURM_NTASKS", "8"), null, false))
        .isNull();
    assertThat(
            Membership.toJoin(
                Map.of("SLURM_PROCID", "0", "SLURM_STEP_NUM_TASKS", "1"), null, false))
        .isNull();
  }

  @Test
  void optionsThatAskForOtherRanksWinOverAJobManager() {
    assertThat(Membership.toJoin(SRUN, 2, false)).isNull();
    assertThat(Membership.toJoin(SRUN, null, true)).isNull();
  }

  @Test
  void optionsThatContradictOurOwnLauncherAreRefused() {
    assertThatThrownBy(() -> Membership.toJoin(OURS, 2, false))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("leave out --ranks");
  }

  @Test
  void aRankBeyondTheCountIsRefusedByName() {
    assertThatThrownBy(() -> Membership.toJoin(Map.of("RANK", "3", "WORLD_SIZE", "3"), null, false))
        .isInstanceOf(BadInput.class)
        .hasMessage("RANK and WORLD_SIZE: the rank must be from 0 to 2 in a job of 3, not 3");
  }

  @Test
  void aLauncherThatGivesNoCountIsRefused() {
    for (String name : List.of("PMI_RANK", "PMI_ID", "PMIX_RANK", "RANK")) {
      assertThatThrownBy(() -> Membership.toJoin(Map.of(name, "0"), null, false))
          .isInstanceOf(BadInput.class)
          .hasMessageStartingWith(name + " is set");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SLURM_STEP_TASKS_PER_NODE=4(x2),3 SLURM_NODEID=0 | 4",
        "SLURM_STEP_TASKS_PER_NODE=4(x2),3 SLURM_NODEID=1 | 4",
        "SLURM_STEP_TASKS_PER_NODE=4(x2),3 SLURM_NODEID=2 | 3",
        "SLURM_STEP_TASKS_PER_NODE=4(x2),3 SLURM_NODEID=3 | 11",
        "SLURM_STEP_TASKS_PER_NODE=many SLURM_NODEID=0 | 11",
        "SLURM_STEP_TASKS_PER_NODE=5,6 SLURM_NODEID=0 PMI_RANK=1 PMI_SIZE=11 | 5",
        "SLURM_STEP_TASKS_PER_NODE=1(x11) SLURM_NODEID=1 PMI_RANK=1 PMI_SIZE=8 | 8",
        "PMI_RANK=1 PMI_SIZE=8 MPI_LOCALNRANKS=2 | 2",
        "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_LOCAL_SIZE=2 | 2",
        "MV2_COMM_WORLD_RANK=1 MV2_COMM_WORLD_SIZE=8 MV2_COMM_WORLD_LOCAL_SIZE=2 | 2",
        "RANK=1 WORLD_SIZE=8 LOCAL_WORLD_SIZE=4 OMPI_COMM_WORLD_LOCAL_SIZE=1 | 4",
        "DOVETAIL_RANK=1 DOVETAIL_RANKS=4 RANK=1 WORLD_SIZE=8 LOCAL_WORLD_SIZE=1 | 4"
      })
  void theRanksOnTheHostAreThoseOfTheInnermostJob(String settings, int ranksOnHost) {
    Map<String, String> environment =
        new HashMap<>(Map.of("SLURM_PROCID", "1", "SLURM_STEP_NUM_TASKS", "11"));
    for (String setting : settings.split(" ", -1)) {
      String[] parts = setting.split("=", 2);
      environment.put(parts[0], parts[1]);
    }

    assertThat(Membership.toJoin(environment, null, false))
        .extracting(Membership::ranksOnHost)
        .isEqualTo(ranksOnHost);
  }
}
