package dev.dovetail.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Shuffler;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.awaitility.core.ThrowingRunnable;

/** Real engines in this JVM that report to a monitor, and the means to read that. */
final class Watched implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  final List<Engine> engines;
  private final String address;

  Watched(String address, int ranks) throws Exception {
    this(address, ranks, options -> options);
  }

  Watched(String address, int ranks, UnaryOperator<Options.Builder> options) throws Exception {
    this.address = address;
    engines =
        Engine.startLocal(
            ranks, options.apply(Options.builder().memoryLimit(4 << 20).monitor(address)).build());
  }

  static HttpResponse<String> get(String url) throws Exception {
    return CLIENT.send(
        HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
  }

  String text(String path) throws Exception {
    return get(address + path).body();
  }

  JsonNode job() throws Exception {
    return new ObjectMapper().readTree(text("/job"));
  }

  /** Returns the values of the series whose lines match. */
  List<Double> values(String series) throws Exception {
    return text("/metrics")
        .lines()
        .filter(line -> line.matches(series + ".* \\S+"))
        .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' '))))
        .toList();
  }

  double sum(String series) throws Exception {
    return values(series).stream().mapToDouble(value -> value).sum();
  }

  void awaitState(String state, int ranks) {
    eventually(() -> assertThat(sum("dovetail_rank_state.*state=\"" + state)).isEqualTo(ranks));
  }

  /** Every rank sends each so many bytes. */
  void shuffle(String name, int bytes) throws InterruptedException {
    List<Shuffler> shufflers =
        engines.stream().map(engine -> engine.context().shuffler(name, engines.size())).toList();
    for (Shuffler shuffler : shufflers) {
      for (int to = 0; to < engines.size(); to++) {
        shuffler.insert(to, Chunk.of(shuffler.allocate(bytes)));
      }
      shuffler.finish();
    }
    for (Shuffler shuffler : shufflers) {
      shuffler.finish().await();
      shuffler.close();
    }
  }

  static void eventually(ThrowingRunnable assertion) {
    await().atMost(PATIENCE).untilAsserted(assertion);
  }

  @Override
  public void close() {
    engines.forEach(Engine::close);
  }
}
