package dev.dovetail.tests.integration.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.prometheus.PrometheusEndpoint;
import dev.dovetail.testing.Needs;
import dev.dovetail.testing.Ports;
import dev.dovetail.tests.integration.Command;
import dev.dovetail.tests.integration.Running;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A real Prometheus with the shipped configuration and rules, but shorter intervals. */
final class Prometheus implements AutoCloseable {
  private final int port;
  private final Running process;

  Prometheus(Path folder, int portOfRankZero) throws IOException {
    this(folder, portOfRankZero, text -> text);
  }

  /** Changes the text of the configuration and of the rules with {@code edit}. */
  Prometheus(Path folder, int portOfRankZero, UnaryOperator<String> edit) throws IOException {
    port = Ports.free();
    Files.writeString(folder.resolve("alerts.yml"), edit.apply(shipped("alerts.yml")));
    Files.writeString(
        folder.resolve("prometheus.yml"),
        edit.apply(shipped("prometheus.yml"))
            .replace(":9400/", ":" + portOfRankZero + "/")
            .replace("interval: 5s", "interval: 1s"));
    process =
        Command.of(
                folder,
                Needs.program("prometheus"),
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=127.0.0.1:" + port)
            .start();
  }

  static String shipped(String name) throws IOException {
    try (InputStream in = PrometheusEndpoint.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** The values of an instant query, as Prometheus spells them. */
  List<String> values(String query) throws IOException {
    String answer = Loopback.get(port, "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
    List<String> values = new ArrayList<>();
    for (JsonNode series : new ObjectMapper().readTree(answer).at("/data/result")) {
      values.add(series.at("/value/1").asText());
    }
    return values;
  }

  void awaitValue(String query, long expected) {
    await()
        .atMost(Running.PATIENCE)
        .failFast("Prometheus ended", () -> !process.process().isAlive())
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(() -> assertThat(values(query)).as(query).containsExactly("" + expected));
  }

  List<String> metricNames() throws IOException {
    String answer = Loopback.get(port, "/api/v1/label/__name__/values");
    List<String> names = new ArrayList<>();
    new ObjectMapper().readTree(answer).get("data").forEach(name -> names.add(name.asText()));
    return names;
  }

  /** A rule whose query fails only shows here; it never fires. */
  List<String> ruleHealth() throws IOException {
    return new ObjectMapper()
        .readTree(Loopback.get(port, "/api/v1/rules"))
        .findValuesAsText("health");
  }

  @Override
  public void close() throws IOException {
    process.close();
  }
}
