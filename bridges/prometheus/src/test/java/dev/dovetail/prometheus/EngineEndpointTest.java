package dev.dovetail.prometheus;

import static dev.dovetail.prometheus.Http.PATIENCE;
import static dev.dovetail.prometheus.Http.scrape;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Unit;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EngineEndpointTest {
  private static final Options OPTIONS = Options.builder().memoryLimit(16 << 20).build();

  private final List<AutoCloseable> opened = new ArrayList<>();
  private List<Engine> engines;
  private Engine zero;
  private Engine one;

  @BeforeEach
  void startEngines() throws Exception {
    engines = Engine.startLocal(2, OPTIONS);
    zero = engines.get(0);
    one = engines.get(1);
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
    engines.forEach(Engine::close);
  }

  @Test
  void everyPathAnswersDuringAResetAfterAFailureAndAfterClose() throws Exception {
    var endpoint = keep(PrometheusEndpoint.serve(zero, 0));
    JsonNode held = get(endpoint, "/audit").at("/ranks/0/components");
    assertThat(held.fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder(
            "progress_thread", "communicator", "buffer_resource", "context", "profiler");
    assertThat(held).containsOnly(held.get("context"));

    var waitingForTheOther = zero.resetAsync(OPTIONS);
    requireAnswers(endpoint, held);
    assertThat(waitingForTheOther.isDone()).isFalse();
    one.reset();
    waitingForTheOther.await(PATIENCE);
    requireAnswers(endpoint, held);

    one.abort(new IllegalStateException("disk \"b\" is full"));
    await().atMost(PATIENCE).until(() -> zero.failure().isPresent());
    requireAnswers(endpoint, held);
    JsonNode error = get(endpoint, "/flight").at("/ranks/0/error");
    assertThat(error.get("rank").asInt()).isEqualTo(1);
    assertThat(error.get("text").asText()).contains("disk \"b\" is full");

    engines.forEach(Engine::close);
    requireAnswers(endpoint, held);
    assertThat(scrape(endpoint)).contains("dovetail_engine_resets_total{rank=\"0\",} 1.0");
    Promtool.accepts(Http.get(endpoint.port(), "/metrics").text());
  }

  @Test
  void theFlightRecorderShowsAnOperationWhileItWaitsAndOnceItIsDone() throws Exception {
    String name = "</script><b>\"x\"";
    var endpoint = keep(PrometheusEndpoint.serve(zero, 0));
    var waiting = zero.context().barrier(name);

    await()
        .atMost(PATIENCE)
        .until(() -> lastOperation(endpoint).path("name").asText(), name::equals);
    assertThat(lastOperation(endpoint).get("state").asText()).isEqualTo("running");
    await()
        .atMost(PATIENCE)
        .until(() -> "" + lastOperation(endpoint).get("waiting_for"), "[1]"::equals);
    one.context().barrier(name).await(PATIENCE);
    waiting.await(PATIENCE);
    await()
        .atMost(PATIENCE)
        .until(() -> lastOperation(endpoint).get("state").asText(), "done"::equals);
    assertThat(get(endpoint, "/flight").at("/ranks/0/error").isNull()).isTrue();
  }

  @Test
  void rankZeroListsEachEndpointOnceAndOnlyWhileItServes() throws IOException {
    var first = keep(PrometheusEndpoint.serve(zero, 0));
    var second = keep(PrometheusEndpoint.serve(one, 0));
    awaitTargets(first, target(first, "0") + "," + target(second, "1"));

    second.close();
    awaitTargets(first, target(first, "0"));

    first.attach(one);
    awaitTargets(first, target(first, "0,1"));
    assertThat(get(first, "/audit").get("ranks")).hasSize(2);
  }

  @Test
  void anEndpointOnEveryInterfaceIsListedUnderItsRanksAdvertisedHost() throws IOException {
    var first = keep(PrometheusEndpoint.serve(zero, 0));

    Targets.announce(one, new InetSocketAddress(9401));

    await()
        .atMost(PATIENCE)
        .until(() -> get(first, "/targets").at("/1/targets/0").asText(), "127.0.0.1:9401"::equals);
    assertThat(Targets.hostAndPort("::1", 9401)).isEqualTo("[::1]:9401");
  }

  @Test
  void afterAChangeOfMembershipTheTotalsCarryOnUnderTheNewRank() throws Exception {
    var endpoint = keep(PrometheusEndpoint.builder().start());
    engines.forEach(endpoint::attach);
    one.statistics().add("rows", Unit.COUNT, 5);
    engines.forEach(Engine::close);

    Engine survivor =
        keep(Engine.builder().statistics(one.statistics()).options(OPTIONS).rank(0, 1).start());
    endpoint.attach(survivor);
    survivor.statistics().add("rows", Unit.COUNT, 2);

    assertThat(scrape(endpoint))
        .contains("dovetail_rows_total{rank=\"0\",} 7.0")
        .noneMatch(line -> line.contains("rank=\"1\""));
    awaitTargets(endpoint, target(endpoint, "0"));
  }

  @Test
  void enginesOfTwoJobsShareAnEndpointOnceALabelTellsThemApart() throws Exception {
    Engine other = keep(Engine.startLocal(1, OPTIONS).get(0));
    var endpoint = keep(PrometheusEndpoint.serve(zero, 0));

    assertThatThrownBy(() -> endpoint.attach(other)).hasMessageContaining("already exported");
    endpoint.attach(other, Labels.of("pool", "b"));

    assertThat(scrape(endpoint))
        .contains(
            "dovetail_statistics_instances{rank=\"0\",} 1.0",
            "dovetail_statistics_instances{rank=\"0\",pool=\"b\",} 1.0");
    assertThat(get(endpoint, "/audit").at("/ranks/1/labels/pool").asText()).isEqualTo("b");
  }

  @Test
  void thePageIsRenderedFromTheAttachedEnginesAndMayFail() throws IOException {
    var endpoint =
        keep(PrometheusEndpoint.builder().page(reports -> "é" + reports.get(1).rank()).start());
    assertThat(Http.get(endpoint.port(), "/").text()).contains("href=\"metrics\"");

    endpoint.attach(one);
    try (Warnings warnings = new Warnings()) {
      assertThat(Http.get(endpoint.port(), "/").status()).isEqualTo(500);
      assertThat(warnings.messages).containsExactly("cannot answer /");
    }

    endpoint.attach(zero);
    assertThat(Http.get(endpoint.port(), "/").text()).isEqualTo("é1");
  }

  @Test
  void aPageThatHangsDoesNotTakeTheMetricsWithIt() throws Exception {
    var entered = new CountDownLatch(1);
    var html = new CompletableFuture<String>();
    opened.add(() -> html.complete(""));
    var builder = PrometheusEndpoint.builder().maxConnections(2);
    builder.page(
        reports -> {
          entered.countDown();
          return html.join();
        });
    var endpoint = keep(builder.start());
    endpoint.attach(zero);
    keep(Http.connect(endpoint.port()))
        .getOutputStream()
        .write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
    entered.await();

    assertThat(Http.get(endpoint.port(), "/").status()).isEqualTo(503);
    assertThat(scrape(endpoint)).contains("dovetail_statistics_instances{rank=\"0\",} 1.0");
  }

  private static void requireAnswers(PrometheusEndpoint endpoint, JsonNode held)
      throws IOException {
    assertThat(scrape(endpoint)).contains("dovetail_statistics_instances{rank=\"0\",} 1.0");
    assertThat(get(endpoint, "/audit").at("/ranks/0/components")).isEqualTo(held);
    assertThat(get(endpoint, "/flight").at("/ranks/0/operations").isArray()).isTrue();
    assertThat(get(endpoint, "/targets").toString()).contains(target(endpoint, "0"));
  }

  private static void awaitTargets(PrometheusEndpoint endpoint, String groups) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(get(endpoint, "/targets")).hasToString("[" + groups + "]"));
  }

  private static String target(PrometheusEndpoint endpoint, String ranks) {
    return "{\"targets\":[\"127.0.0.1:%d\"],\"labels\":{\"__meta_dovetail_ranks\":\"%s\"}}"
        .formatted(endpoint.port(), ranks);
  }

  private static JsonNode lastOperation(PrometheusEndpoint endpoint) throws IOException {
    JsonNode operations = get(endpoint, "/flight").at("/ranks/0/operations");
    return operations.path(operations.size() - 1);
  }

  private static JsonNode get(PrometheusEndpoint endpoint, String path) throws IOException {
    return Http.get(endpoint.port(), path).json();
  }

  private <T extends AutoCloseable> T keep(T resource) {
    opened.add(resource);
    return resource;
  }
}
