package dev.dovetail.engine.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvironmentTest {
  @Test
  void theInnermostLauncherGivesRankAndJob() {
    String text =
        "SLURM_PROCID=1 SLURM_NTASKS=9 SLURM_STEP_NUM_TASKS=2 SLURM_JOB_ID=77 SLURM_STEP_ID=3"
            + " PMIX_NAMESPACE=41 PMIX_RANK=1";
    assertLaunched(text, new Identity(1, 2), "slurm-77.3");
    text += " PMI_RANK=4 PMI_SIZE=6 I_MPI_HYDRA_UUID=9d26";
    assertLaunched(text, new Identity(4, 6), "pmi-9d26");
    text += " MV2_COMM_WORLD_RANK=3 MV2_COMM_WORLD_SIZE=5 PMI_ID=3 MPIRUN_ID=12";
    assertLaunched(text, new Identity(3, 5), "mvapich-12");
    text += " OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=4";
    assertLaunched(text, new Identity(2, 4), "mpi-41");
    text += " RANK=5 WORLD_SIZE=8 TORCHELASTIC_RUN_ID=none MASTER_PORT=29500";
    assertLaunched(text, new Identity(5, 8), "torchrun-none.29500");
    text += " DOVETAIL_RANK=0 DOVETAIL_RANKS=3 DOVETAIL_JOB=mine";
    assertLaunched(text, new Identity(0, 3), "mine");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HOME=/",
        "DOVETAIL_RANK= DOVETAIL_RANKS=",
        "SLURM_JOB_ID=7 SLURM_NTASKS=4",
        "SLURM_JOB_ID=7 SLURM_PROCID=0",
        "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=4"
      })
  void aProcessThatNoLauncherStartedHasNoIdentity(String text) {
    assertThat(Identity.fromEnvironment(environment(text))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "DOVETAIL_RANK=0 RANK=0 WORLD_SIZE=1, DOVETAIL_RANK is set but DOVETAIL_RANKS is not",
    "WORLD_SIZE=2, WORLD_SIZE is set but RANK is not",
    "SLURM_PROCID=1, SLURM_PROCID is set but SLURM_STEP_NUM_TASKS is not",
    "SLURM_JOB_ID=7 SLURM_PROCID=1 SLURM_NTASKS=2, SLURM_PROCID is set but SLURM_STEP_NUM_TASKS",
    "PMI_RANK=0, PMI_RANK is set but PMI_SIZE is not",
    "PMI_ID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1, 'PMI_ID is set, but its launcher gives no'",
    "PMIX_RANK=0 SLURM_JOB_ID=7 SLURM_PROCID=0, 'PMIX_RANK is set, but its launcher gives no'",
    "PALS_RANKID=0, 'PALS_RANKID is set, but its launcher gives no rank count'",
    "DOVETAIL_RANK=one DOVETAIL_RANKS=2, DOVETAIL_RANK: \"one\"",
    "DOVETAIL_RANK=2 DOVETAIL_RANKS=2, DOVETAIL_RANK and DOVETAIL_RANKS: the rank must be from 0 to"
        + " 1",
    "RANK=0 WORLD_SIZE=2000000000, RANK and WORLD_SIZE: a job has 1 to 65535 ranks"
  })
  void halfSetOrBadVariablesAreNamed(String text, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Identity.fromEnvironment(environment(text)))
        .withMessageStartingWith(message);
  }

  @Test
  void theTokenComesFromTheVariableOrElseFromAFile(@TempDir Path folder) throws IOException {
    String file = Files.writeString(folder.resolve("token"), "from-file\n").toString();
    assertThat(JobEnvironment.of(Map.of("DOVETAIL_TOKEN_FILE", file)).token())
        .contains("from-file");
    assertThat(
            JobEnvironment.of(Map.of("DOVETAIL_TOKEN_FILE", file, "DOVETAIL_TOKEN", "set")).token())
        .contains("set");
  }

  @Test
  void aMissingEmptyOrHugeTokenFileIsNamed(@TempDir Path folder) throws IOException {
    for (Path file :
        new Path[] {
          folder,
          folder.resolve("missing"),
          Files.writeString(folder.resolve("empty"), "\n"),
          Files.writeString(folder.resolve("huge"), "x".repeat(5000))
        }) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JobEnvironment.of(Map.of("DOVETAIL_TOKEN_FILE", file.toString())))
          .withMessageStartingWith("DOVETAIL_TOKEN_FILE: " + file);
    }
  }

  @Test
  void theTextOfAJobShowsNeitherTokenNorPassword() {
    JobEnvironment job =
        JobEnvironment.of(
            environment("DOVETAIL_TOKEN=sesame DOVETAIL_RENDEZVOUS=redis://:hunter@2@host:1"));
    assertThat(job.toString()).contains("redis://host:1").doesNotContain("sesame", "hunter");
  }

  private static void assertLaunched(String text, Identity identity, String jobId) {
    assertThat(Identity.fromEnvironment(environment(text))).contains(identity);
    assertThat(JobEnvironment.of(environment(text)).jobId()).contains(jobId);
  }

  private static Map<String, String> environment(String text) {
    Map<String, String> variables = new HashMap<>();
    for (String setting : text.split(" ", -1)) {
      String[] parts = setting.split("=", 2);
      variables.put(parts[0], parts[1]);
    }
    return variables;
  }
}
