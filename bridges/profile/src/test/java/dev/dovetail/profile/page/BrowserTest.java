package dev.dovetail.profile.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.engine.Work;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.page.internal.TimeAxis;
import dev.dovetail.testing.Chromium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogType;

class BrowserTest {
  private static final String HOSTILE = "</script><b>\"x\"";

  private static ChromeDriver browser;

  @TempDir Path folder;

  @BeforeAll
  static void startChromium() {
    browser = Chromium.start();
  }

  @AfterEach
  void theConsoleIsEmptyAndNoNameBecameMarkup() {
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    assertThat(browser.findElements(By.cssSelector("b, script, [src]"))).isEmpty();
  }

  @AfterAll
  static void quit() {
    if (browser != null) {
      browser.quit();
    }
  }

  private void open(RunReport run) throws IOException {
    RunPage.write(run, HOSTILE, folder.resolve("page.html"));
    browser.get(folder.resolve("page.html").toUri().toString());
  }

  private static List<WebElement> all(String selector) {
    return browser.findElements(By.cssSelector(selector));
  }

  private static String text(String selector) {
    return browser.findElement(By.cssSelector(selector)).getText();
  }

  @Test
  void theHeatMapOfARealShuffleHasItsBytes() throws IOException, InterruptedException {
    List<Engine> engines = Engine.startLocal(2, Options.defaults());
    try {
      List<Work<Void>> finishing = new ArrayList<>();
      for (Engine engine : engines) {
        Shuffler shuffler = engine.context().shuffler(HOSTILE, 2);
        for (int to = 0; to < 2; to++) {
          byte[] payload = new byte[1024 * (2 * engine.rank() + to)];
          shuffler.insert(to, Chunk.of(engine.bufferResource().copyOf(payload)));
        }
        finishing.add(shuffler.finish());
      }
      for (Work<Void> work : finishing) {
        work.await();
      }
      open(RunReport.of(engines.stream().map(Engine::report).toList()));
    } finally {
      engines.forEach(Engine::close);
    }

    assertThat(all("#traffic td"))
        .extracting(WebElement::getText)
        .containsExactly("0 B", "1 KiB", "2 KiB", "3 KiB");
    assertThat(text("#operations .name")).isEqualTo(HOSTILE);
    assertThat(all("#timeline .lane")).hasSize(2);
    assertThat(text("#statistics")).contains("shuffle-payload-send 3 KiB");
  }

  @Test
  void theVerdictComesFirstAndAHostileNameShowsAsText() throws IOException {
    open(MadeUpRun.of(3, 5, HOSTILE));

    assertThat(text("section")).contains("straggler", "Rank 1 was slow in its own code");
    assertThat(text("#operations .name")).isEqualTo(HOSTILE);
    assertThat(browser.getTitle()).isEqualTo(HOSTILE);
    assertThat(text("#statistics")).contains("rows 6 3 3 1 (0) 2 (1) 3 (2)");
  }

  @Test
  void theTimeNowStandsBesideTheTimeAfterTheRepairAndThePathIsUnderTheSlowRank()
      throws IOException {
    open(MadeUpRun.of(3, 5, "orders"));
    assertThat(all("#repairs text"))
        .extracting(WebElement::getText)
        .containsExactly("now", "1.95 s", "without rank 1: own-code", "950 ms");
    assertThat(
            all("#timeline .lane")
                .get(1)
                .findElement(By.className("critical"))
                .getRect()
                .getWidth())
        .isGreaterThan(TimeAxis.PLOT * 3 / 4);
  }

  @Test
  void aFrozenRankIsDrawnAsPausedOverItsWait() throws IOException {
    open(MadeUpRun.withFrozenRank(3, 5));
    List<WebElement> tracks = all("#timeline .lane:first-of-type path");
    assertThat(tracks)
        .extracting(track -> track.getDomAttribute("class"))
        .containsSubsequence("waiting", "paused");
    assertThat(all("#timeline .lane .paused")).hasSize(1);
  }

  @Test
  void onlyARunWhoseTimeIsAccountedForIsGreen() throws IOException {
    open(MadeUpRun.of(1, 5, "orders"));
    assertThat(all(".verdict.healthy")).hasSize(1);
    open(RunReport.of(MadeUpRun.of(2, 0, "orders").ranks().subList(0, 1)));
    assertThat(all(".verdict.healthy, #repairs")).isEmpty();
  }

  @Test
  void aRankWithoutALaneIsNamedUnderTheTimeline() throws IOException {
    open(RunReport.of(MadeUpRun.of(3, 5, "orders").ranks().subList(0, 2)));

    assertThat(all("#timeline .lane")).hasSize(2);
    assertThat(text("#timeline")).contains("Not drawn: rank 2,");
  }

  @Test
  void sixtyFourRanksFitThePageWithoutShrinkingTheirLabels() throws IOException {
    open(MadeUpRun.of(64, 5, "orders"));

    List<WebElement> cells = all("#traffic td");
    assertThat(cells).hasSize(64 * 64);
    assertThat(cells.get(64 * 63 + 2).getDomAttribute("title"))
        .isEqualTo("rank 63 to rank 2: 10,000 bytes");
    assertThat(all("#traffic tbody .blamed")).extracting(WebElement::getText).containsExactly("1");
    assertThat(cells.get(70).getRect().getWidth()).isGreaterThanOrEqualTo(8);
    assertThat(all("#timeline .lane text"))
        .hasSize(64)
        .last()
        .matches(label -> label.getRect().getHeight() >= 10);
    assertThat(browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
        .isEqualTo(true);
  }

  @Test
  void theIndexLeadsToEachRunAndShowsTheFailedOnes() throws IOException {
    RunReport good = MadeUpRun.of(2, 2, "a");
    RunReport empty =
        RunReport.of(List.of()).withError(Failure.of(Failure.Kind.ABORTED, 1, HOSTILE));
    RunPage.write(good, "first", folder.resolve("a #1: b/index.html"));
    RunPage.write(empty, "second", folder.resolve("second.html"));
    RunIndex.write(
        List.of(
            new RunIndex.Entry("a #1: b/index.html", HOSTILE, 0, good),
            new RunIndex.Entry("second.html", "in", 1, empty),
            new RunIndex.Entry("third.html", "in", 127, null)),
        folder.resolve("index.html"));
    browser.get(folder.resolve("index.html").toUri().toString());

    assertThat(text("body"))
        .contains("3 runs, 2 failed", HOSTILE, "Exit status 127. It left no profile.");
    assertThat(all("#runs a")).hasSize(2);
    all("#runs a").get(0).click();
    assertThat(text("h1")).isEqualTo("first");
    browser.navigate().back();
    all("#runs a").get(1).click();
    assertThat(text("#verdict")).isEqualTo("The run failed: " + HOSTILE + ".");
    assertThat(Files.readString(folder.resolve("index.html"))).doesNotContain("http:", "https:");
  }

  @Test
  void aQueryHasItsTreeAndSpansOnItsOwnPageAndOnTheRuns() throws IOException, InterruptedException {
    RunReport run = QueryRun.of(HOSTILE);

    open(run);
    assertThat(text("#queries .name")).isEqualTo(HOSTILE);
    assertThat(text("#queries .operators")).contains("rows 1,234 1,234 1,235 1", "barrier \"end\"");

    open(run.queries().get(0));
    assertThat(text("#operators .operators")).contains(HOSTILE);
    assertThat(all("#operators rect.span.outside")).hasSize(2);
  }

  @Test
  void aRanksOwnPageMarksWhatItCannotKnowAsUnknown() throws IOException {
    open(RunReport.of(MadeUpRun.of(3, 1, "orders").ranks().subList(0, 1)));

    assertThat(all("#traffic td"))
        .extracting(cell -> cell.getText().equals("?"))
        .containsExactly(false, false, false, false, true, true, false, true, true);
    assertThat(text(".note")).contains("at least");
  }
}
