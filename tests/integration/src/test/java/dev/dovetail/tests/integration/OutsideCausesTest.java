package dev.dovetail.tests.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Reduction;
import dev.dovetail.profile.internal.view.ReportData;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Causes that the program cannot see, on real processes. */
class OutsideCausesTest {
  @TempDir Path folder;

  @Test
  void aRankThatIsStoppedInSpellsIsNamedAsPaused() throws Exception {
    try (Running job = profile().start()) {
      job.awaitThat("the steps begin", () -> job.stdout().contains("stepping"));
      ProcessHandle rank = job.rankProcesses().get(1);
      for (int spell = 0; spell < 8; spell++) {
        Running.signal(rank, "STOP");
        Thread.sleep(400); // the length of the fault
        Running.signal(rank, "CONT");
        Thread.sleep(100);
      }
      Files.createFile(folder.resolve("enough"));
      assertThat(job.awaitExit()).as(job.stderr()).isZero();
    }
    JsonNode finding = document().at("/findings/0");
    assertThat(
            List.of(
                finding.path("kind").asText(),
                finding.path("rank").asInt(),
                finding.path("cause").asText()))
        .as(document().path("verdict").asText())
        .containsExactly("straggler", 1, "paused");
    assertThat(finding.path("saves_seconds").asDouble()).isGreaterThan(2);
    assertThat(folder.resolve("out/run-001/trace.json")).content().contains("\"cat\":\"paused\"");
  }

  @Test
  void theRemarkAndCleanupPausesOfG1AreCounted() throws Exception {
    List<String> words = new ArrayList<>(Command.javaWords(ConcurrentCycles.class));
    words.set(words.indexOf("-XX:+UseSerialGC"), "-XX:+UseG1GC");
    words.add(1, "-XX:+ExplicitGCInvokesConcurrent");
    Command.Ended ended = Command.of(folder, words).run();
    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(ended.stdout()).contains("G1 Concurrent GC");
  }

  private Command profile() {
    return Command.dovetail(
        folder, "profile", "-n", 3, "--out", "out", "--", Command.javaWords(Stepper.class));
  }

  private JsonNode document() throws IOException {
    return new ObjectMapper().readTree(folder.resolve("out/run-001/run.json").toFile());
  }

  /** Steps until the file "enough" exists. */
  static final class Stepper {
    private Stepper() {}

    public static void main(String[] arguments) throws Exception {
      try (Engine engine =
          Engine.builder().fromEnvironment().statistics(Statistics.create()).start()) {
        engine.context().barrier("start").await();
        engine.reset();
        System.out.println("stepping");
        long[] enough = {0};
        while (engine.context().allReduce("step", enough, Reduction.SUM).await()[0] == 0) {
          Thread.sleep(10);
          enough = new long[] {Files.exists(Path.of("enough")) ? 1 : 0};
        }
      }
    }
  }

  /** Collects until the trace has a pause that is neither a young nor a full collection. */
  static final class ConcurrentCycles {
    private ConcurrentCycles() {}

    public static void main(String[] arguments) throws Exception {
      try (Engine engine =
          Engine.builder().fromEnvironment().statistics(Statistics.create()).start()) {
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () -> {
                  System.gc();
                  return ReportData.of(engine.report()).events().stream()
                      .anyMatch(event -> event.name().contains("Concurrent"));
                });
        ReportData.of(engine.report()).events().forEach(event -> System.out.println(event.name()));
      }
    }
  }
}
