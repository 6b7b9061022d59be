package dev.dovetail.prometheus;

import static dev.dovetail.prometheus.Http.PATIENCE;
import static dev.dovetail.prometheus.Http.scrape;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Unit;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FinalScrapeTest {
  private static final String RUNNING = "dovetail_rank_running{rank=\"0\",} 1.0";
  private static final String ENDED = "dovetail_rank_running{rank=\"0\",} 0.0";

  private final PrometheusEndpoint endpoint =
      PrometheusEndpoint.builder().requestTimeout(Duration.ofHours(1)).start();
  private final Thread closer = new Thread(endpoint::close);
  private Engine engine;

  @BeforeEach
  void attachAnEngine() throws Exception {
    engine = Engine.startLocal(1, Options.builder().memoryLimit(16 << 20).build()).get(0);
    endpoint.attach(engine);
  }

  @AfterEach
  void closeAll() {
    closer.interrupt();
    Thread.currentThread().interrupt();
    endpoint.close();
    Thread.interrupted();
    engine.close();
  }

  @Test
  void closingWaitsForPrometheusAloneAndShowsItTheLastValues() throws Exception {
    assertThat(scrapeAsPrometheus(endpoint)).contains(RUNNING);
    engine.statistics().add("rows", Unit.COUNT, 5);

    closer.start();
    await().atMost(PATIENCE).until(() -> scrape(endpoint).contains(ENDED));

    assertThat(scrapeAsPrometheus(endpoint))
        .contains(ENDED, "dovetail_rows_total{rank=\"0\",} 5.0");
    awaitClosed();
  }

  @Test
  void aDetachedRankEndsInTheFinalScrape() throws Exception {
    scrapeAsPrometheus(endpoint);
    endpoint.detach(engine.statistics());

    closer.start();

    await().atMost(PATIENCE).until(() -> scrape(endpoint).contains(ENDED));
  }

  @Test
  void withoutPrometheusClosingWaitsForNothing() throws Exception {
    assertThat(scrape(endpoint)).contains(RUNNING);
    engine.close();
    assertThat(scrape(endpoint)).contains(ENDED);

    closer.start();
    awaitClosed();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.05", "soon", "NaN", "-1"})
  void closingGivesUpOnAServerThatIsOverdue(String timeout) throws Exception {
    scrapeAsPrometheus(endpoint, timeout);
    scrapeAsPrometheus(endpoint, timeout);

    closer.start();
    awaitClosed();
  }

  @Test
  void aScrapeSoonAfterALateOneDoesNotShortenTheWait() throws Exception {
    scrapeAsPrometheus(endpoint, "600");
    scrapeAsPrometheus(endpoint, "600");

    closer.start();
    closer.join(1_000);

    assertThat(scrapeAsPrometheus(endpoint)).contains(ENDED);
    awaitClosed();
  }

  @Test
  void anInterruptEndsTheWait() throws Exception {
    scrapeAsPrometheus(endpoint);

    closer.start();
    closer.interrupt();
    awaitClosed();
  }

  @Test
  void theIdStaysWithItsStatistics() throws Exception {
    try (Engine other = Engine.startLocal(1, Options.defaults()).get(0)) {
      endpoint.attach(other, Labels.of("pool", "b"));
      List<String> ids = ids();
      engine.reset();
      endpoint.attach(engine);

      assertThat(ids).hasSize(2).doesNotHaveDuplicates().hasSameElementsAs(ids());
    }
  }

  @Test
  void aStatisticThatTakesANameOfTheExportIsLeftOutWithAWarning() throws Exception {
    engine.statistics().gauge("rank-running", Unit.COUNT).set(7);

    try (Warnings warnings = new Warnings()) {
      assertThat(scrape(endpoint))
          .filteredOn(line -> line.startsWith("dovetail_rank_running"))
          .containsExactly(RUNNING);
      assertThat(warnings.messages).singleElement().asString().contains("the export's own");
    }
  }

  private List<String> ids() throws IOException {
    return scrape(endpoint).stream()
        .filter(line -> line.startsWith("dovetail_statistics_id{"))
        .map(line -> line.substring(line.indexOf(' ')))
        .toList();
  }

  private void awaitClosed() throws InterruptedException {
    closer.join(PATIENCE.toMillis());
    assertThat(closer.isAlive()).isFalse();
  }

  private static List<String> scrapeAsPrometheus(PrometheusEndpoint endpoint) throws IOException {
    return scrapeAsPrometheus(endpoint, "5");
  }

  private static List<String> scrapeAsPrometheus(PrometheusEndpoint endpoint, String timeout)
      throws IOException {
    String header = "X-Prometheus-Scrape-Timeout-Seconds: " + timeout;
    return Http.get(endpoint.port(), "/metrics", header).text().lines().toList();
  }
}
