package dev.dovetail.prometheus;

import static dev.dovetail.prometheus.Http.PATIENCE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.BasicAuthenticator;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import dev.dovetail.testing.Certificate;
import dev.dovetail.testing.Needs;
import dev.dovetail.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecureEndpointTest {
  private static final String ONE_ROW = "dovetail_rows_total{rank=\"0\",} 1.0";
  private static final String PASSWORD = "for-this-test";

  @TempDir static Path folder;
  private static SSLContext tls;

  private final Statistics statistics = Statistics.create();

  @BeforeAll
  static void makeACertificateForLoopback() throws Exception {
    Certificate own = Certificate.create(folder, "metrics");
    Files.move(own.writePem(), folder.resolve("metrics.pem"));
    tls = own.trusting(own);
  }

  @Test
  void onlyAClientThatSpeaksTlsAndTrustsTheCertificateIsAnswered() throws Exception {
    try (var endpoint = start(PrometheusEndpoint.builder())) {
      assertThatThrownBy(() -> ask(SSLContext.getDefault(), endpoint, "GET /metrics", ""))
          .isInstanceOf(SSLHandshakeException.class);
      try (Socket plain = Http.connect(endpoint.port())) {
        plain.getOutputStream().write("GET /metrics HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
        assertThat(new String(plain.getInputStream().readAllBytes(), US_ASCII))
            .doesNotContain("HTTP", "dovetail");
      }

      assertThat(ask(tls, endpoint, "GET /metrics", "").text()).contains(ONE_ROW);
      assertThat(ask(tls, endpoint, "HEAD /metrics", "").status()).isEqualTo(200);
    }
  }

  @Test
  void everyPathNeedsTheRightPassword() throws IOException {
    try (var endpoint = start(PrometheusEndpoint.builder().authenticator(new OneUser()))) {
      for (String path : List.of("/", "/metrics", "/audit", "/flight", "/targets")) {
        Http anonymous = ask(tls, endpoint, "GET " + path, "");
        assertThat(anonymous.status()).as(path).isEqualTo(401);
        assertThat(anonymous.head).contains("Basic realm=\"dovetail\"", "Connection: close");
        assertThat(anonymous.body).isEmpty();
        assertThat(ask(tls, endpoint, "GET " + path, basic("wrong")).status()).isEqualTo(401);
        assertThat(ask(tls, endpoint, "GET " + path, basic(PASSWORD)).status()).isEqualTo(200);
      }
    }
  }

  @Test
  void aHandshakeThatStopsHalfwayIsDroppedAtTheDeadline() throws IOException {
    try (var endpoint = start(PrometheusEndpoint.builder().requestTimeout(Duration.ofMillis(300)));
        Socket halfway = Http.connect(endpoint.port())) {
      halfway.getOutputStream().write(new byte[] {0x16, 0x03});

      assertThat(halfway.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void aStalledScrapeHoldsUpNeitherTheNextNorClosing() throws IOException {
    for (int i = 0; i < 200; i++) {
      statistics.timer(Metric.timer("wide", "Wide."), Labels.of("v", i + "x".repeat(4000)));
    }
    var endpoint = start(PrometheusEndpoint.builder().requestTimeout(Duration.ofHours(1)));
    try (Socket stalled = connect(tls, endpoint);
        endpoint) {
      stalled.getOutputStream().write("GET /metrics HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
      assertThat(stalled.getInputStream().read()).isEqualTo('H');

      assertThat(ask(tls, endpoint, "GET /metrics", "").text()).contains(ONE_ROW);
    }

    assertThat(Http.threadsNamed("dovetail-metrics-" + endpoint.port())).isEmpty();
  }

  @Test
  void aRealPrometheusScrapesWithTheCertificateAndThePassword() throws Exception {
    statistics.timer("query").record(1000);
    int port = Ports.free();
    try (var endpoint = start(PrometheusEndpoint.builder().authenticator(new OneUser()))) {
      Files.writeString(
          folder.resolve("prometheus.yml"),
          """
          scrape_configs:
            - job_name: dovetail
              scrape_interval: 1s
              scheme: https
              tls_config: {ca_file: metrics.pem}
              basic_auth: {username: prometheus, password: %s}
              static_configs: [{targets: ['127.0.0.1:%d']}]
          """
              .formatted(PASSWORD, endpoint.port()));
      Process server =
          new ProcessBuilder(
                  Needs.program("prometheus").toString(),
                  "--config.file=prometheus.yml",
                  "--storage.tsdb.path=data",
                  "--web.listen-address=127.0.0.1:" + port)
              .directory(folder.toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      try {
        String query = "/api/v1/query?query=dovetail_query_seconds_bucket%7Ble='0.000001024'%7D";
        await()
            .atMost(PATIENCE)
            .ignoreExceptions()
            .until(
                () -> Http.get(port, query).json().at("/data/result/0/value/1").asText(),
                "1"::equals);
      } finally {
        server.destroyForcibly().waitFor();
      }
    }
  }

  private static final class OneUser extends BasicAuthenticator {
    OneUser() {
      super("dovetail");
    }

    @Override
    public boolean checkCredentials(String user, String password) {
      return user.equals("prometheus") && password.equals(PASSWORD);
    }
  }

  private PrometheusEndpoint start(PrometheusEndpoint.Builder builder) {
    statistics.add("rows", Unit.COUNT, 1);
    PrometheusEndpoint endpoint = builder.sslContext(tls).start();
    endpoint.attach(statistics, 0, Labels.none());
    return endpoint;
  }

  private static String basic(String password) {
    byte[] credentials = ("prometheus:" + password).getBytes(UTF_8);
    return "Authorization: Basic " + Base64.getEncoder().encodeToString(credentials) + "\r\n";
  }

  private static Http ask(
      SSLContext client, PrometheusEndpoint endpoint, String request, String headers)
      throws IOException {
    return Http.send(
        connect(client, endpoint), request + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n");
  }

  private static Socket connect(SSLContext client, PrometheusEndpoint endpoint) throws IOException {
    Socket socket =
        client.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), endpoint.port());
    socket.setSoTimeout((int) PATIENCE.toMillis());
    return socket;
  }
}
