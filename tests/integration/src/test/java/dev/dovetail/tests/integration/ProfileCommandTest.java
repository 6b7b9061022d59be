package dev.dovetail.tests.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.lmax.disruptor.RingBuffer;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.Engine;
import dev.dovetail.stats.Statistics;
import dev.dovetail.testing.Needs;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileCommandTest {
  @TempDir Path folder;

  @Test
  void aProgramWithOnlyTheCoreIsProfiledThroughARealMpirun() throws Exception {
    Needs.program("mpirun");
    String mpirun = "mpirun --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo";
    Command.Ended ended =
        Command.dovetail(
                folder,
                "profile",
                "-n",
                2,
                "--out",
                "out",
                "--launcher",
                mpirun,
                "--",
                program(),
                100)
            .run();
    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(document("run-001").get("traffic_bytes")).hasToString("[[100,100],[200,200]]");
    assertThat(folder.resolve("out/run-001/index.html")).content().contains("orders");
    assertThat(folder.resolve("out/run-001").toFile().list())
        .filteredOn(name -> !name.endsWith(".dvt"))
        .containsExactlyInAnyOrder("run.json", "index.html", "trace.json");
  }

  @Test
  void aFailedRunKeepsItsProfileAndDoesNotStopTheOthers() throws Exception {
    Files.writeString(folder.resolve("list"), "fail\r\n\r\n7\r\n");
    Command.Ended ended =
        Command.dovetail(
                folder,
                List.of("profile", "-n", 2, "--out", "out", "--inputs", "list"),
                List.of("--cleanup", "echo swept >> marks", "--", program(), "{input}"))
            .run();
    assertThat(ended.status()).isEqualTo(1);
    assertThat(ended.stderr()).contains("run-001 failed").doesNotContain("run-002");
    assertThat(document("run-001").at("/error/rank").asInt(-1)).isEqualTo(1);
    assertThat(document("run-001").get("ranks")).hasSize(2);
    assertThat(document("run-002").get("traffic_bytes")).hasToString("[[7,7],[14,14]]");
    assertThat(folder.resolve("marks")).hasContent("swept\nswept\n");
    assertThat(folder.resolve("out/index.html")).content().contains("run-001/", "run-002/");
  }

  @Test
  void aProgramThatNeverUsesTheLibraryIsToldSo() throws Exception {
    Command.Ended ended =
        Command.dovetail(folder, "profile", "-n", 1, "--out", "out", "true").run();
    assertThat(ended.status()).isEqualTo(1);
    assertThat(ended.stderr()).contains("no profile was left");
  }

  private static List<String> program() throws URISyntaxException {
    List<String> core = new ArrayList<>();
    for (Class<?> member :
        List.of(
            CoreOnlyProgram.class,
            Engine.class,
            Memory.class,
            Statistics.class,
            RingBuffer.class)) {
      core.add(
          Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    return Command.javaWords(CoreOnlyProgram.class, String.join(File.pathSeparator, core));
  }

  private JsonNode document(String run) throws IOException {
    return new ObjectMapper().readTree(folder.resolve("out/" + run + "/run.json").toFile());
  }
}
