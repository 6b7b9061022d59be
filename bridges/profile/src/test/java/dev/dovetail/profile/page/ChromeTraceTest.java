package dev.dovetail.profile.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.profile.RunReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChromeTraceTest {
  @TempDir Path folder;

  private JsonNode trace(RunReport run) throws IOException {
    ChromeTrace.write(run, folder.resolve("trace.json"));
    return new ObjectMapper().readTree(folder.resolve("trace.json").toFile());
  }

  private static List<JsonNode> named(JsonNode trace, String name) {
    return trace
        .get("traceEvents")
        .valueStream()
        .filter(e -> e.get("name").asText().equals(name))
        .toList();
  }

  @Test
  void ranksWhoseClocksDisagreeAreDrawnOnOneClock() throws IOException {
    String name = "a \"b\"\\\n中";

    JsonNode trace = trace(MadeUpRun.of(3, 1, name));

    assertThat(named(trace, name))
        .extracting(e -> e.get("ts").asLong())
        .containsExactly(0L, 200_000L, 0L);
    assertThat(named(trace, name))
        .allMatch(e -> e.get("ph").asText().equals("X"))
        .allMatch(e -> e.get("ts").asLong() + e.get("dur").asLong() == 350_000);
    assertThat(named(trace, "waiting for rank 1"))
        .extracting(e -> e.get("dur").asLong())
        .containsExactly(210_000L, 210_000L);
  }

  @Test
  void eventsThatLeftTheRingAreCounted() throws IOException {
    JsonNode trace = trace(MadeUpRun.of(1, 5000, "step"));

    assertThat(named(trace, "step").size() + trace.at("/otherData/dropped_events").asInt())
        .isEqualTo(5000);
    assertThat(named(trace, "process_name").get(0).at("/args/name").asText()).contains("904 older");
  }

  @Test
  void aRunWithoutRanksIsAnEmptyTrace() throws IOException {
    assertThat(trace(RunReport.of(List.of())).get("traceEvents")).isEmpty();
  }

  @Test
  void aKeptQueryHasItsSpansWithTheirRows(@TempDir Path own)
      throws IOException, InterruptedException {
    ChromeTrace.write(QueryRun.of("q"), own.resolve("trace.json"));

    assertThat(new ObjectMapper().readTree(own.resolve("trace.json").toFile()).get("traceEvents"))
        .filteredOn(event -> event.path("cat").asText().equals("span"))
        .extracting(event -> event.at("/args/rows").asInt())
        .containsExactly(1234, 1235);
  }
}
