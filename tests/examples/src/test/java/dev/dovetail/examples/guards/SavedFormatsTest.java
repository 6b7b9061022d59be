package dev.dovetail.examples.guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.json.RunDocument;
import dev.dovetail.json.SnapshotJson;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.Finding;
import dev.dovetail.profile.FlightRecord;
import dev.dovetail.profile.FlightRecord.State;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.page.ChromeTrace;
import dev.dovetail.profile.page.RunPage;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens what each release saved. A release's profile, run document and snapshots are of one real
 * shuffle on two ranks, so each can be compared with the JSON that was written then, value by
 * value.
 */
@ParameterizedClass
@ValueSource(strings = {"0.1.0", "0.2.0"})
class SavedFormatsTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A later release may judge or encode the same run differently, but must keep these fields. */
  private static final Set<String> DERIVED =
      Set.of(
          "findings",
          "patterns",
          "report",
          "verdict",
          "replay_seconds",
          "critical_path_seconds",
          "imbalance_seconds");

  @TempDir Path folder;
  private Path runDocument;
  private final String release;
  private final Path saved;

  SavedFormatsTest(String release) {
    this.release = release;
    saved = Needs.root().resolve("tests/examples/saved").resolve(release);
  }

  @BeforeEach
  void unpack() throws IOException {
    runDocument = folder.resolve("run.json");
    try (InputStream in = new GZIPInputStream(Files.newInputStream(saved.resolve("run.json.gz")))) {
      Files.copy(in, runDocument);
    }
  }

  @Test
  void bothFormsOfASnapshotKeepEveryValue() throws IOException {
    String stored = Files.readString(saved.resolve("snapshot.json"));
    Snapshot binary = Snapshot.fromBytes(Files.readAllBytes(saved.resolve("snapshot.bin")));

    assertThat(SnapshotJson.fromJson(stored)).isEqualTo(binary);
    assertThat(binary.get("shuffle-payload-send").sum()).isEqualTo(2000);
    assertKept("", JSON.readTree(stored), JSON.readTree(SnapshotJson.toJson(binary)));
  }

  @Test
  void aRunDocumentKeepsEveryValue() throws IOException {
    assertIsTheSavedRun(RunDocument.read(runDocument));
  }

  @Test
  void aProfileDumpKeepsEveryValue() throws IOException {
    assertIsTheSavedRun(RunReport.read(saved.resolve("profile")));
  }

  @Test
  void aFlightRecorderDumpStillShowsWhereTheRanksDiverged() throws IOException {
    RunReport run = RunReport.read(saved.resolve("flight"));

    assertThat(run.error())
        .hasValue(
            Failure.of(
                Failure.Kind.ABORTED, 1, "rank 1 (127.0.0.1) gave up: the input is missing"));
    assertThat(run.ranks().get(0).flightRecords())
        .extracting(FlightRecord::name, FlightRecord::state, FlightRecord::waitingFor)
        .containsExactly(
            tuple("loaded", State.DONE, List.of()),
            tuple("orders", release.equals("0.1.0") ? State.RUNNING : State.FAILED, List.of(1)));
    assertThat(run.ranks().get(1).flightRecords())
        .extracting(FlightRecord::name)
        .containsExactly("loaded");
    assertThat(run.flightReport()).contains("diverged", "orders");
  }

  private void assertIsTheSavedRun(RunReport run) throws IOException {
    assertThat(run.trafficBytes()).isDeepEqualTo(new long[][] {{1000, 2000}, {3000, 4000}});
    assertKept("", JSON.readTree(runDocument.toFile()), JSON.readTree(RunDocument.toJson(run)));

    Path trace = folder.resolve("trace.json");
    ChromeTrace.write(run, trace);
    List<String> spans = JSON.readTree(trace.toFile()).findValuesAsText("cat");
    if (release.equals("0.1.0")) {
      assertThat(spans).containsExactlyInAnyOrder("gc", "shuffle", "wait", "gc", "shuffle", "wait");
    } else {
      assertThat(spans).contains("shuffle", "wait", "query", "span");
      assertHasItsTraceQueryAndKeys(run);
    }
    assertThat(RunPage.html(run, "saved")).contains("orders");
  }

  private static void assertHasItsTraceQueryAndKeys(RunReport run) {
    assertThat(run.replaySeconds().orElseThrow()).isCloseTo(1.59, within(0.01));
    assertThat(run.queries())
        .singleElement()
        .satisfies(
            query -> {
              assertThat(query.query().orElseThrow().name()).isEqualTo("q17");
              assertThat(query.findings()).extracting(Finding::rank).containsExactly(1);
              assertThat(query.headline()).contains("scan(orders)");
            });
    assertThat(run.report()).contains("customer=42 (60%)");
  }

  /** Objects may have gained fields; all else must be as it was. */
  private static void assertKept(String path, JsonNode stored, JsonNode now) {
    if (stored.isValueNode()) {
      assertThat((Object) now).as(path).isEqualTo(stored);
    } else if (stored.isArray()) {
      assertThat(now.size()).as(path).isEqualTo(stored.size());
      for (int i = 0; i < stored.size(); i++) {
        assertKept(path + "/" + i, stored.get(i), now.get(i));
      }
    } else {
      for (var field : stored.properties()) {
        String name = field.getKey();
        assertThat(now.has(name)).as("%s/%s is there", path, name).isTrue();
        if (!DERIVED.contains(name)) {
          assertKept(path + "/" + name, field.getValue(), now.get(name));
        }
      }
    }
  }
}
