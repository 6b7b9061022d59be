package dev.dovetail.prometheus;

import static dev.dovetail.prometheus.Http.PATIENCE;
import static dev.dovetail.prometheus.Http.scrape;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServingTest {
  private static final String ONE_ROW = "dovetail_rows_total{rank=\"0\",} 1.0";

  private final Statistics statistics = Statistics.create();
  private final List<AutoCloseable> opened = new ArrayList<>();

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void startCloseStartWorksOnOnePortAndTouchesNoGlobalRegistry() throws IOException {
    statistics.add("rows", Unit.COUNT, 1);
    int port = 0;
    for (int round = 0; round < 5; round++) {
      try (var endpoint = start(PrometheusEndpoint.builder().port(port))) {
        port = endpoint.port();
        assertThat(scrape(endpoint)).contains(ONE_ROW);
      }
    }

    assertThat(Collections.list(CollectorRegistry.defaultRegistry.metricFamilySamples())).isEmpty();
  }

  @Test
  void closeEndsEveryThreadEvenWithClientsConnected() throws IOException {
    var endpoint = start(PrometheusEndpoint.builder());
    Socket silent = keep(Http.connect(endpoint.port()));
    Socket halfway = askHalfway(endpoint);
    await().atMost(PATIENCE).until(() -> threads(endpoint).size() == 2);
    assertThat(threads(endpoint)).allMatch(Thread::isDaemon);

    endpoint.close();

    assertThat(threads(endpoint)).isEmpty();
    assertThat(silent.getInputStream().read()).isEqualTo(-1);
    assertDropped(halfway);
    assertThatThrownBy(() -> endpoint.attach(statistics, 0, Labels.none()))
        .hasMessageContaining("is closed");
  }

  @Test
  void aProgramWithoutTheEngineServesAndEndsWithoutClosing() throws Exception {
    List<String> classPath = new ArrayList<>();
    for (Class<?> type :
        List.of(
            Statistics.class,
            PrometheusEndpoint.class,
            CollectorRegistry.class,
            TextFormat.class,
            Alone.class)) {
      classPath.add(
          Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java, "-cp", String.join(File.pathSeparator, classPath), Alone.class.getName())
            .redirectErrorStream(true)
            .start();
    opened.add(process::destroyForcibly);

    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    assertThat(new String(process.getInputStream().readAllBytes(), US_ASCII)).contains(ONE_ROW);
  }

  static final class Alone {
    public static void main(String[] arguments) throws IOException {
      Statistics statistics = Statistics.create();
      statistics.add("rows", Unit.COUNT, 1);
      PrometheusEndpoint endpoint = PrometheusEndpoint.builder().start();
      endpoint.attach(statistics, 0, Labels.none());
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), endpoint.port())) {
        socket.getOutputStream().write("GET /metrics HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
        socket.getInputStream().transferTo(System.out);
      }
    }

    private Alone() {}
  }

  @Test
  void abandonedRequestsStayUnderTheCapAndTheNextScrapeIsAnswered() throws IOException {
    statistics.add("rows", Unit.COUNT, 1);
    var endpoint =
        start(PrometheusEndpoint.builder().maxConnections(4).requestTimeout(Duration.ofHours(1)));
    List<Socket> abandoned = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      // Requests are as old as their threads, so each waits until the last has one.
      List<Thread> before = threads(endpoint);
      abandoned.add(askHalfway(endpoint));
      await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(1))
          .until(() -> !before.containsAll(threads(endpoint)));
    }

    assertThat(scrape(endpoint)).contains(ONE_ROW);
    for (Socket socket : abandoned.subList(0, 56)) {
      assertDropped(socket);
    }
    await().atMost(PATIENCE).until(() -> threads(endpoint).size() <= 1 + 4);
  }

  @Test
  void clientsThatNeverFinishAskingOrReadingAreDroppedAtTheDeadline() throws IOException {
    fillPastSocketBuffers();
    var endpoint = start(PrometheusEndpoint.builder().requestTimeout(Duration.ofMillis(300)));
    stall(endpoint);
    Socket halfway = askHalfway(endpoint);

    assertDropped(halfway);
    await().atMost(PATIENCE).until(() -> threads(endpoint).size() == 1);
  }

  @Test
  void connectionsThatSendNothingTakeNoThreadAndAreClosedWhenIdle() throws IOException {
    statistics.add("rows", Unit.COUNT, 1);
    var endpoint = start(PrometheusEndpoint.builder().maxConnections(4));
    List<Socket> silent = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      silent.add(keep(Http.connect(endpoint.port())));
    }

    assertThat(scrape(endpoint)).contains(ONE_ROW);
    await().atMost(PATIENCE).until(() -> threads(endpoint).size() == 1);
    for (Socket socket : silent) {
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void aStalledScrapeHoldsUpNeitherRecordingNorClearingNorOtherScrapes() throws IOException {
    fillPastSocketBuffers();
    var endpoint = start(PrometheusEndpoint.builder().requestTimeout(Duration.ofHours(1)));
    assertThat(stall(endpoint).getInputStream().read()).isEqualTo('H');

    for (int i = 0; i < 100_000; i++) {
      statistics.add("rows", Unit.COUNT, 1);
    }

    assertThat(statistics.snapshotAndClear().get("rows").sum()).isEqualTo(100_000);
    assertThat(scrape(endpoint)).contains("dovetail_rows_total{rank=\"0\",} 100000.0");
  }

  @Test
  void otherRequestsGetAReasonAndHarmNothing() throws IOException {
    int port = start(PrometheusEndpoint.builder()).port();

    assertThat(Http.get(port, "/nothing").status()).isEqualTo(404);
    assertThat(Http.send(port, "POST /metrics HTTP/1.1\r\nHost: localhost\r\n\r\nbody").status())
        .isEqualTo(405);
    assertThat(Http.send(port, "junk\r\n\r\n").text()).contains("Bad request line");
    assertThat(Http.get(port, "/%").status()).isEqualTo(400);
    assertThatThrownBy(() -> Http.get(port, "/", "Long: " + "x".repeat(4 << 20)))
        .isInstanceOf(SocketException.class);
    Http head = Http.send(port, "HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n");
    assertThat(head.body).isEmpty();
    assertThat(head.head).contains("Content-length: " + Http.get(port, "/").body.length);
    assertThat(Http.get(port, "/metrics?name[]=x").status()).isEqualTo(200);
    assertThat(Http.get(port, "/targets").json()).isEmpty();
    assertThat(Http.get(port, "/audit").json().at("/ranks/0/rank").asInt(-1)).isZero();
    assertThat(Http.get(port, "/flight").json().at("/ranks/0/operations").isArray()).isTrue();
  }

  @Test
  void withNothingAttachedTheListsOfRanksAreUnavailableRatherThanEmpty() throws IOException {
    var endpoint = keep(PrometheusEndpoint.builder().start());

    for (String path : List.of("/audit", "/flight", "/targets")) {
      assertThat(Http.get(endpoint.port(), path).status()).as(path).isEqualTo(503);
    }
    assertThat(scrape(endpoint)).isEmpty();
  }

  @Test
  void aPortInUseIsOneClearLine() throws IOException {
    ServerSocket holder = keep(Http.listen());
    int port = holder.getLocalPort();

    assertThatThrownBy(() -> PrometheusEndpoint.builder().port(port).start())
        .isInstanceOf(UncheckedIOException.class)
        .hasMessage(
            "cannot serve metrics on 127.0.0.1:%d: port %d is in use; choose another", port, port);
  }

  @Test
  void badSettingsAreRefusedAtOnce() {
    var builder = PrometheusEndpoint.builder();

    assertThatThrownBy(() -> builder.port(65_536)).hasMessageContaining("not 65536");
    assertThatThrownBy(() -> builder.host(" ")).hasMessageContaining("blank");
    assertThatThrownBy(() -> builder.label("rank", "1")).hasMessageContaining("reserved");
    assertThatThrownBy(() -> builder.label("a-b", "1")).hasMessageContaining("\"a-b\"");
    assertThatThrownBy(() -> builder.maxConnections(1)).hasMessageContaining("at least 2");
    assertThatThrownBy(() -> builder.requestTimeout(Duration.ZERO)).hasMessageContaining("zero");
    assertThatThrownBy(() -> start(builder).attach(statistics, -1, Labels.none()))
        .hasMessageContaining("negative");
  }

  private PrometheusEndpoint start(PrometheusEndpoint.Builder builder) {
    PrometheusEndpoint endpoint = keep(builder.start());
    endpoint.attach(statistics, 0, Labels.none());
    return endpoint;
  }

  /** About 15 MB of text. */
  private void fillPastSocketBuffers() {
    for (int i = 0; i < 200; i++) {
      statistics.timer(Metric.timer("wide", "Wide."), Labels.of("v", i + "x".repeat(4000)));
    }
  }

  private Socket askHalfway(PrometheusEndpoint endpoint) throws IOException {
    Socket socket = keep(Http.connect(endpoint.port()));
    socket.getOutputStream().write("GET /metr".getBytes(US_ASCII));
    return socket;
  }

  /** A connection that is closed before its bytes were read ends with a reset. */
  private static void assertDropped(Socket socket) throws IOException {
    try {
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    } catch (SocketException e) {
      assertThat(e).hasMessageContaining("reset");
    }
  }

  /** Asks for the metrics and takes none of the answer. */
  private Socket stall(PrometheusEndpoint endpoint) throws IOException {
    Socket socket = keep(new Socket());
    socket.setReceiveBufferSize(4096);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), endpoint.port()));
    socket
        .getOutputStream()
        .write("GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
    return socket;
  }

  private <T extends AutoCloseable> T keep(T resource) {
    opened.add(resource);
    return resource;
  }

  private static List<Thread> threads(PrometheusEndpoint endpoint) {
    return Http.threadsNamed("dovetail-metrics-" + endpoint.port());
  }
}
