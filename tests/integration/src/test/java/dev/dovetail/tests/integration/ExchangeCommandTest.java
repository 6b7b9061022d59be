package dev.dovetail.tests.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExchangeCommandTest {
  // Rank 0 never starts its call, so rank 1 spills what it cannot send, and stays so.
  private static final List<String> STUCK_AND_SPILLING =
      List.of(
          "exchange",
          "--size",
          "48MiB",
          "--memory-limit",
          "16MiB",
          "--delay",
          "0=1h",
          "--spill-dir",
          "spill",
          "--rendezvous",
          "meet",
          "--json",
          "run.json");

  @TempDir Path folder;

  @Test
  void theDocumentAndTheReportDescribeTheLastWindowExactly() throws Exception {
    Files.writeString(folder.resolve("matrix"), "1 2500\n0 4\n");
    Command.Ended ended =
        Command.dovetail(
                folder,
                List.of("exchange", "matrix", "--chunk", "1000", "--calls", "3", "--warmup", "2"),
                List.of("--resets", "1", "--json", "run.json"))
            .run();
    assertThat(ended.stderr()).isEmpty();
    assertThat(ended.status()).isZero();
    assertThat(ended.stdout()).contains("7.32 KiB", "Audit: 1 Statistics a rank", "after 1 reset");
    assertThat(document().get("traffic_bytes")).hasToString("[[3,7500],[0,12]]");
    assertThat(document().at("/ranks/0/window/statistics/shuffle-payload-send/count").asLong())
        .isEqualTo(9);
    assertThat(document().at("/ranks/0/lifetime/statistics/shuffle-payload-send/count").asLong())
        .isEqualTo(30);
  }

  @Test
  void theReportNamesTheLinksAndTheSuggestedMemoryLimitIsEnough() throws Exception {
    List<String> small =
        List.of("exchange", "--in-process", "-n", "3", "--size", "1MiB", "--chunk", "16KiB");
    assertThat(Command.dovetail(folder, small, List.of("--memory-limit", "1MiB")).run().stderr())
        .contains("use at least 1056KiB");
    assertThat(Command.dovetail(folder, small, List.of("--memory-limit", "1056KiB")).run().status())
        .isZero();
    assertThat(
            Command.dovetail(folder, small, List.of())
                .with("DOVETAIL_COMPRESSION", "lz4")
                .run()
                .stdout())
        .containsPattern("links tcp; 6.* MiB compressed to ");
  }

  @Test
  void aTerminalGetsAProgressBarThatIsWipedAtTheEnd() throws Exception {
    Command.Ended ended =
        Command.dovetail(folder, "exchange", "--in-process", "--size", "5")
            .with("JAVA_TOOL_OPTIONS", "-Ddovetail.terminal=true")
            .run();

    assertThat(ended.status()).isZero();
    assertThat(ended.stderr())
        .containsPattern("exchange \\[\\.{30}\\]   0% \\d+ s\r")
        .endsWith(" \r");
  }

  @Test
  void underRunEachProcessJoinsAsOneRankAndRankZeroReports() throws Exception {
    Command.Ended ended =
        Command.dovetail(
                folder,
                List.of("run", "-n", "2", "--"),
                Command.dovetailWords(),
                List.of("exchange", "--size", "5", "--json", "run.json"))
            .run();
    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(ended.stdout().lines()).isNotEmpty().allMatch(line -> line.startsWith("[0]"));
    assertThat(document().get("traffic_bytes")).hasToString("[[0,5],[5,0]]");
  }

  @Test
  void underSrunARankSharesMemoryOnlyWithTheTasksOfItsNode() throws Exception {
    try (Running first = slurmTask(0);
        Running second = slurmTask(1)) {
      assertThat(first.awaitExit()).as(first.stderr()).isZero();
      assertThat(second.awaitExit()).as(second.stderr()).isZero();
    }
    long underSrun = document().at("/ranks/1/memory/limit_bytes").asLong();
    Command.dovetail(folder, "exchange", "--in-process", "-n", 1, "--json", "run.json").run();

    assertThat(document().get("ranks")).hasSize(1);
    assertThat(document().at("/ranks/0/memory/limit_bytes").asLong()).isEqualTo(underSrun);
  }

  private Running slurmTask(int rank) throws IOException {
    return Command.dovetail(folder, "exchange", "--rendezvous", "meet", "--json", "run.json")
        .with("SLURM_PROCID", rank)
        .with("SLURM_NODEID", rank)
        .with("SLURM_STEP_NUM_TASKS", 2)
        .with("SLURM_STEP_TASKS_PER_NODE", "1(x2)")
        .start();
  }

  @Test
  void ctrlCLeavesTheStatisticsButNoSpillFile() throws Exception {
    try (Running run = Command.dovetail(folder, STUCK_AND_SPILLING).start()) {
      awaitSpill(run);
      var ranks = run.rankProcesses().values();
      // A terminal signals the whole foreground group.
      run.signal("INT");
      ranks.forEach(ProcessHandle::destroy);
      assertThat(run.awaitExit()).isEqualTo(130);
      assertThat(run.stderr().lines()).containsExactly("dovetail: interrupted");
      assertThat(document().get("ranks")).hasSize(2);
      assertThat(ranks).allMatch(Running::hasEnded);
      assertNothingLeft(run);
    }
  }

  @Test
  void aKilledRankIsNamedAndItsSpillFilesAreSwept() throws Exception {
    try (Running run = Command.dovetail(folder, STUCK_AND_SPILLING).start()) {
      awaitSpill(run);
      run.rankProcesses().get(1).destroyForcibly();
      assertThat(run.awaitExit()).isEqualTo(1);
      assertThat(run.stderr()).contains("rank 1 was ended by signal 9");
      assertThat(document().at("/error/rank").asInt(-1)).isEqualTo(1);
      assertThat(document().get("ranks")).extracting(r -> r.get("rank").asInt()).containsExactly(0);
      assertNothingLeft(run);
    }
  }

  @Test
  void ranksEndAndCleanUpWhenTheLauncherIsKilled() throws Exception {
    try (Running run = Command.dovetail(folder, STUCK_AND_SPILLING).start()) {
      awaitSpill(run);
      List<ProcessHandle> family = run.process().descendants().toList();
      try {
        run.signal("KILL");
        await().atMost(Running.PATIENCE).until(() -> family.stream().allMatch(Running::hasEnded));
        assertNothingLeft(run);
      } finally {
        family.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  @Test
  void joinedRanksWriteTheDocumentOfAFailedRunThemselves() throws Exception {
    try (Running run =
        Command.dovetail(folder, "run", "-n", 2, "--", Command.dovetailWords(), STUCK_AND_SPILLING)
            .with("DOVETAIL_SPILL_DIR", "overridden-by-the-option")
            .start()) {
      awaitSpill(run);
      ProcessHandle zero = run.rankProcesses().get(0);
      // The launcher is held still, or it would end the survivor early on a slow machine.
      run.signal("STOP");
      zero.destroyForcibly();
      await().atMost(Running.PATIENCE).until(() -> Files.exists(folder.resolve("run.json")));
      run.signal("CONT");
      assertThat(run.awaitExit()).isEqualTo(1);
      assertThat(document().at("/error/rank").asInt(-1)).isZero();
      assertThat(document().get("ranks")).extracting(r -> r.get("rank").asInt()).containsExactly(1);
      assertThat(folder.toFile().list()).containsExactlyInAnyOrder("run.json", "spill", "meet");
    }
  }

  private void awaitSpill(Running run) throws Exception {
    run.awaitThat(
        "a rank spills",
        () -> {
          try (Stream<Path> files = Files.walk(folder, 2)) {
            return files.anyMatch(file -> file.toString().endsWith(".spill"));
          } catch (UncheckedIOException removedMeanwhile) {
            return false;
          }
        });
  }

  private void assertNothingLeft(Running run) {
    assertThat(folder.resolve("spill")).isEmptyDirectory();
    assertThat(folder.resolve("meet")).isEmptyDirectory();
    assertThat(run.temporaryFolder()).isEmptyDirectory();
  }

  private JsonNode document() throws IOException {
    return new ObjectMapper().readTree(folder.resolve("run.json").toFile());
  }
}
