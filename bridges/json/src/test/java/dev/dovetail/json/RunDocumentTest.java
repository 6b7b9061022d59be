package dev.dovetail.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RunReport;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunDocumentTest {
  private static final int[][] TRAFFIC = {{0, 4}, {8, 12}};

  private static RunReport run;

  @TempDir Path folder;

  @BeforeAll
  static void shuffle() throws IOException, InterruptedException {
    List<Engine> engines = Engine.startLocal(2, Options.defaults());
    try {
      List<Shuffler> shufflers = new ArrayList<>();
      for (Engine engine : engines) {
        Shuffler shuffler = engine.context().shuffler("orders", 2);
        for (int to = 0; to < 2; to++) {
          byte[] payload = new byte[TRAFFIC[engine.rank()][to]];
          shuffler.insert(to, Chunk.of(engine.bufferResource().copyOf(payload)));
        }
        var unused = shuffler.finish();
        shufflers.add(shuffler);
      }
      for (Shuffler shuffler : shufflers) {
        shuffler.finish().await();
      }
      run =
          RunReport.of(
              engines.stream().map(e -> e.report().withSeconds(1.25).withRows(5, 4)).toList());
    } finally {
      engines.forEach(Engine::close);
    }
  }

  private static JsonNode tree(RunReport report) throws IOException {
    return new ObjectMapper().readTree(RunDocument.toJson(report));
  }

  @Test
  void theDocumentHasTheFieldsThatScriptsRelyOn() throws IOException {
    JsonNode document = tree(run);

    assertThat(document.get("format")).hasToString("1");
    assertThat(document.get("seconds")).hasToString("1.25");
    assertThat(document.get("rows")).hasToString("{\"in\":10,\"out\":8}");
    assertThat(document.get("traffic_bytes")).hasToString("[[0,4],[8,12]]");
    assertThat(document.get("late_seconds")).hasSize(2);
    assertThat(document.get("findings").isArray()).isTrue();
    assertThat(document.get("error").isNull()).isTrue();
    assertThat(document.at("/operations/0/name").asText()).isEqualTo("orders");
    JsonNode rank = document.at("/ranks/1");
    assertThat(rank.get("statistics_instances")).hasToString("1");
    assertThat(rank.get("memory").fieldNames())
        .toIterable()
        .containsExactly("limit_bytes", "peak_bytes", "spilled_bytes", "outstanding_bytes");
    assertThat(rank.at("/window/statistics/shuffle-payload-send/value")).hasToString("8");
    assertThat(rank.at("/lifetime/statistics/shuffle-payload-recv/max")).hasToString("4");
  }

  @Test
  void aFailedRunWithAMissingRankComesBackTheSame() throws IOException {
    RunReport failed =
        RunReport.of(run.ranks().subList(1, 2))
            .withError(new Failure(Failure.Kind.PEER_LOST, OptionalInt.empty(), "\"gone\"\n"));
    RunDocument.write(failed, folder.resolve("new/run.json"));

    RunReport back = RunDocument.read(folder.resolve("new/run.json"));

    assertThat(back.error()).isEqualTo(failed.error());
    assertThat(tree(back)).isEqualTo(tree(failed));
    assertThat(tree(back).at("/error/rank").isNull()).isTrue();
  }

  @Test
  void theSampleOfFormatOneOpens() throws IOException, URISyntaxException {
    RunReport sample = RunDocument.read(Path.of(getClass().getResource("run-1.json").toURI()));

    assertThat(sample.rowsOut()).isEqualTo(9);
    assertThat(sample.trafficBytes()[0][1]).isEqualTo(3 << 20);
    assertThat(sample.error().orElseThrow().rank()).hasValue(1);
  }

  @Test
  void aBadDocumentIsRefusedWithItsNameAndTheReason() throws IOException {
    String good = RunDocument.toJson(run);
    refused(good.substring(0, good.length() / 2), "truncated or corrupt at line");
    refused(good.replaceFirst("\"format\" : 1", "\"format\" : 2"), "format 2");
    refused(good.replace("\"report\"", "\"other\""), "lacks its \"report\"");
    refused(good + good, "truncated or corrupt at line");
    refused("{\"format\": 1, \"ranks\": [[]]}", "ranks[0] lacks its");
    refused("[]", "not a run document");
    refused("", "not a run document");
  }

  private void refused(String text, String reason) throws IOException {
    Path file = Files.writeString(folder.resolve("bad.json"), text);
    assertThatIOException()
        .isThrownBy(() -> RunDocument.read(file))
        .withMessageContainingAll("bad.json", reason);
  }
}
