package dev.dovetail.tests.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Query;
import dev.dovetail.json.RunDocument;
import dev.dovetail.profile.RunReport;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryDocumentTest {
  @Test
  void aRunDocumentHasEachQuerysTreeAndGivesItBack(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("run.json");
    try (Engine engine = Engine.startLocal(1, Options.defaults()).get(0)) {
      try (Query query = engine.context().query("q17")) {
        query.span("scan").addRows(42);
        query.context().barrier("end").await();
      }
      RunDocument.write(RunReport.of(List.of(engine.report())), file);
    }

    JsonNode query = new ObjectMapper().readTree(file.toFile()).at("/queries/0");
    assertThat(query.get("name").asText()).isEqualTo("q17");
    assertThat(query.at("/operator/children/0/by_rank/0/rows").asInt()).isEqualTo(42);
    assertThat(query.at("/operator/children/0/children/0/kind").asText()).isEqualTo("barrier");
    RunDocument.write(RunDocument.read(file).queries().get(0), file);
    assertThat(Command.dovetail(folder, "report", file).run().stdout())
        .containsPattern("rows +42 +42 +42");
  }
}
