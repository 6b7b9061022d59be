package dev.dovetail.prometheus;

import static dev.dovetail.prometheus.Http.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import dev.dovetail.testing.Needs;
import dev.dovetail.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PushgatewayTest {
  private final Statistics statistics = Statistics.create();
  private final Warnings warnings = new Warnings();

  @AfterEach
  void stopCatching() {
    warnings.close();
  }

  @Test
  void aRealGatewayHoldsEachRanksLastPushUnderAwkwardLabels() throws Exception {
    int port = Ports.free();
    Process server =
        new ProcessBuilder(
                Needs.program("prometheus-pushgateway").toString(),
                "--web.listen-address=127.0.0.1:" + port,
                "--persistence.file=")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      await()
          .atMost(PATIENCE)
          .ignoreExceptions()
          .until(() -> Http.get(port, "/-/ready").status() == 200);
      Pushgateway gateway =
          Pushgateway.to(URI.create("http://127.0.0.1:" + port + "/"), "etl/night é")
              .withLabel("site", "../a\"b?")
              .withLabel("up", "..")
              .withLabel("zone", "a b+c")
              .withTimeout(PATIENCE);
      statistics.record("chunk", Unit.BYTES, 100);
      assertThat(gateway.push(statistics, 0)).isTrue();
      assertThat(gateway.push(statistics, 1)).isTrue();
      statistics.clear();
      statistics.record("chunk", Unit.BYTES, 11);
      assertThat(gateway.push(statistics, 1)).isTrue();

      String series =
          "dovetail_chunk_bytes_sum{instance=\"\",job=\"etl/night"
              + " é\",rank=\"%d\",site=\"../a\\\"b?\",up=\"..\",zone=\"a b+c\"} %d";
      assertThat(Http.get(port, "/metrics").text().lines())
          .filteredOn(line -> line.startsWith("dovetail_chunk_bytes_sum"))
          .containsExactly(series.formatted(0, 100), series.formatted(1, 111));
      assertThat(warnings.messages).isEmpty();
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  @Test
  void anUnreachableGatewayWarnsWithoutItsPassword() throws IOException {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + notListening.getLocalPort();

      assertThat(Pushgateway.to(URI.create("http://me:secret@" + address), "j").push(statistics, 2))
          .isFalse();
      assertThat(warnings.messages)
          .singleElement()
          .asString()
          .contains("rank 2", address, "refused")
          .doesNotContain("secret");
    }
  }

  @Test
  void aGatewayThatNeverReadsCostsOnlyTheTimeoutAndLeavesNoThread() throws IOException {
    for (int i = 0; i < 200; i++) {
      statistics.timer(Metric.timer("wide", "Wide."), Labels.of("v", i + "x".repeat(4000)));
    }
    try (ServerSocket deaf = Http.listen()) {
      Pushgateway gateway =
          Pushgateway.to(URI.create("http://127.0.0.1:" + deaf.getLocalPort()), "j")
              .withTimeout(Duration.ofSeconds(2));

      assertThat(gateway.push(statistics, 0)).isFalse();
      assertThat(warnings.messages).singleElement().asString().contains("within 2000 ms");
      await().atMost(PATIENCE).until(() -> Http.threadsNamed("dovetail-push").isEmpty());
    }
  }

  @Test
  void aGatewayMayTakeLongerThanSimpleclientsOwnTenSeconds() throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          await().pollDelay(Duration.ofSeconds(11)).atMost(PATIENCE).until(() -> true);
          exchange.sendResponseHeaders(200, -1);
        });
    server.start();
    try {
      URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort());

      assertThat(Pushgateway.to(uri, "j").withTimeout(PATIENCE).push(statistics, 0)).isTrue();
    } finally {
      server.stop(0);
    }
  }

  @Test
  void prefixAndCredentialsAreSentAndARefusalIsPassedOn() throws IOException {
    List<String> seen = new CopyOnWriteArrayList<>();
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          seen.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
          seen.add(exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(400, 0);
          exchange.getResponseBody().write("quota\nspent".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      URI uri = URI.create("http://me:p%40ss@127.0.0.1:" + server.getAddress().getPort() + "/in");

      assertThat(Pushgateway.to(uri, "j").withTimeout(PATIENCE).push(statistics, 0)).isFalse();
      assertThat(seen).containsExactly("PUT /in/metrics/job/j/rank/0", "Basic bWU6cEBzcw==");
      assertThat(warnings.messages)
          .singleElement()
          .asString()
          .endsWith("was 400, response body: quota spent");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aHostWithAnUnderscoreIsPushedTo(@TempDir Path folder) throws Exception {
    List<String> seen = new CopyOnWriteArrayList<>();
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          seen.add(exchange.getRequestURI().toString());
          seen.add(exchange.getRequestHeaders().getFirst("Host"));
          seen.add(exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
    String host = "push_gateway:" + server.getAddress().getPort();
    // A JVM reads this property once, so the push needs one of its own.
    Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 push_gateway\n");
    Process pusher =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djdk.net.hosts.file=" + hosts,
                "-cp",
                System.getProperty("java.class.path"),
                Pusher.class.getName(),
                "http://me:p%40s+s@" + host + "/in/")
            .redirectErrorStream(true)
            .start();
    try {
      String output = new String(pusher.getInputStream().readAllBytes(), UTF_8);

      assertThat(pusher.waitFor()).as(output).isZero();
      assertThat(seen).containsExactly("/in/metrics/job/j/rank/0", host, "Basic bWU6cEBzK3M=");
    } finally {
      pusher.destroyForcibly();
      server.stop(0);
    }
  }

  static final class Pusher {
    private Pusher() {}

    public static void main(String[] arguments) {
      Pushgateway gateway = Pushgateway.to(URI.create(arguments[0]), "j").withTimeout(PATIENCE);
      System.exit(gateway.push(Statistics.create(), 0) ? 0 : 1);
    }
  }

  @Test
  void badSettingsAreRefusedAtOnce() {
    URI good = URI.create("http://127.0.0.1:9091");

    assertThatThrownBy(() -> Pushgateway.to(URI.create("localhost:9091"), "j"))
        .hasMessageContaining("http://HOST:PORT");
    for (String bad :
        List.of(
            "http://a_b:x",
            "http://a_b:70000",
            "http://a_b?q",
            "http:a_b",
            "http:///a",
            "http://me:p@ss@a_b")) {
      assertThatThrownBy(() -> Pushgateway.to(URI.create(bad), "j"), bad)
          .hasMessageContaining("http://HOST:PORT");
    }
    assertThatThrownBy(() -> Pushgateway.to(good, "")).hasMessageContaining("job name");
    assertThatThrownBy(() -> Pushgateway.to(good, "j").withLabel("job", "k"))
        .hasMessageContaining("\"job\"");
    assertThatThrownBy(() -> Pushgateway.to(good, "j").withTimeout(Duration.ZERO))
        .hasMessageContaining("above zero");
  }
}
