package dev.dovetail.sparklog;

import static dev.dovetail.sparklog.MadeLog.tasks;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.sparklog.internal.output.SparkPage;
import dev.dovetail.sparklog.internal.output.SparkText;
import dev.dovetail.sparklog.internal.output.SparkTrace;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.testing.Chromium;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogType;

class OutputTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @TempDir Path folder;

  private SparkReport report;

  @BeforeEach
  void readLog() throws IOException {
    MadeLog log = MadeLog.warm(2, 2);
    log.slowdowns.put(1, 4.0);
    log.query(
        MARKUP + "\\u001b[2J",
        () -> {
          List<MadeLog.MadeTask> tasks = tasks(100, 200);
          tasks.get(0).failures = 1;
          log.stage(tasks);
        });
    for (int i = 0; i < 40; i++) {
      log.query("short", () -> log.stage(tasks(4, 10)));
    }
    report = MadeLog.read(folder, log.lines());
  }

  private String trace() throws IOException {
    StringWriter text = new StringWriter();
    SparkTrace.write(report, text);
    return text.toString();
  }

  @Test
  void noOutputHoldsASettingOrAnErrorsMessage() throws IOException {
    assertThat(List.of(SparkText.of(report), SparkPage.html(report), MadeLog.json(report), trace()))
        .allMatch(text -> text.contains("executor 1"))
        .noneMatch(text -> text.contains(MadeLog.SECRET) || text.contains("\u001b"));
  }

  @Test
  void theTextCountsWhatItLeavesOut() {
    assertThat(SparkText.of(report))
        .contains(
            "Verdict: executor 1 on host-0 was slow",
            "  Try: ",
            "41 with no finding",
            "Estimated time with half the executors (1)");
  }

  @Test
  void theDocumentHasTotalsFindingsAndAnEstimatedMatrix() throws IOException {
    JsonNode document = new ObjectMapper().readTree(MadeLog.json(report));

    assertThat(document.at("/stages/1").toString())
        .isEqualTo(
            "{\"id\":1,\"attempt\":0,\"tasks\":101,\"shuffle_write_bytes\":101000,\"shuffle_read_bytes\":202000000,\"spilled_bytes\":0}");
    assertThat(document.get("queries")).hasSize(41);
    assertThat(document.get("jobs")).hasSize(1);
    assertThat(document.at("/queries/0/findings/0").toString())
        .contains(
            "\"kind\":\"straggler\"",
            "\"rank\":1,\"executor\":\"1\"",
            "\"stage\":1",
            "saves_seconds",
            "seconds_after");
    JsonNode shuffle = document.at("/queries/0/shuffles/0");
    assertThat(shuffle.get("estimated").asBoolean()).isTrue();
    assertThat(
            Stream.of("0/0", "0/1", "1/0", "1/1")
                .mapToLong(cell -> shuffle.at("/traffic_bytes/" + cell).asLong())
                .sum())
        .isEqualTo(202_000_000);
  }

  @Test
  void theTraceHasEveryQueryAndCountsTheTasksThatItDrops() throws IOException {
    JsonNode trace = new ObjectMapper().readTree(trace());
    List<String> kinds = trace.findValuesAsText("cat");

    assertThat(Collections.frequency(kinds, "query")).isEqualTo(41);
    assertThat(trace.at("/otherData/dropped_events").asInt())
        .isPositive()
        .isEqualTo(4 + 101 + 160 - Collections.frequency(kinds, "task"));
  }

  @Test
  void thePageShowsTheVerdictAndNamesAsText() throws IOException {
    Path page = Files.writeString(folder.resolve("page.html"), SparkPage.html(report));
    ChromeDriver browser = Chromium.start();
    try {
      browser.get(page.toUri().toString());

      WebElement query = browser.findElement(By.id("query-0"));
      assertThat(query.findElement(By.tagName("h2")).getText()).contains(MARKUP);
      assertThat(query.findElement(By.cssSelector(".verdict.slow .headline")).getText())
          .contains("Executor 1 on host-0 was slow");
      assertThat(query.findElement(By.className("shuffle")).getText())
          .contains("estimated", "from 1");
      assertThat(query.findElements(By.cssSelector(".lane .blamed")))
          .extracting(WebElement::getText)
          .containsExactly("stage 1", "exec. 1");
      assertThat(browser.findElements(By.cssSelector("img, b"))).isEmpty();
      assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    } finally {
      browser.quit();
    }
  }
}
