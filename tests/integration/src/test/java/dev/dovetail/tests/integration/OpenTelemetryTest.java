package dev.dovetail.tests.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Query;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.opentelemetry.QueryTracing;
import dev.dovetail.opentelemetry.StatisticsProducer;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Statistics;
import io.opentelemetry.context.Scope;
import io.opentelemetry.exporter.otlp.http.metrics.OtlpHttpMetricExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.export.PeriodicMetricReader;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real OTLP exporter, from three rank processes to a receiver on loopback. */
class OpenTelemetryTest {
  private final List<Span> spans = new CopyOnWriteArrayList<>();
  private final List<Metric> metrics = new CopyOnWriteArrayList<>();

  @ParameterizedTest
  @CsvSource({"0, request", "-1, q17"})
  void aQueryIsOneTraceWithTheRightParentsAndBytes(
      int rankWithASpan, String rootName, @TempDir Path folder) throws Exception {
    HttpServer receiver = receiver();
    try {
      String url = "http://127.0.0.1:" + receiver.getAddress().getPort();
      Command.Ended ended =
          Command.dovetail(
                  folder, "run", "-n", 3, "--", Command.javaWords(Rank.class), url, rankWithASpan)
              .run();
      assertThat(ended.status()).as(ended.stderr()).isZero();
    } finally {
      receiver.stop(0);
    }

    assertThat(spans.stream().map(Span::getTraceId).distinct()).hasSize(1);
    assertThat(spans).hasSize(10);
    for (int rank = 0; rank < 3; rank++) {
      Span shuffle = find("shuffle rows", rank);
      assertThat(number(shuffle, "dovetail.bytes")).isEqualTo(3000L * (rank + 1));
      assertThat(number(find("scan", rank), "dovetail.rows")).isEqualTo(42);
      assertThat(parent(shuffle)).isEqualTo(find("scan", rank));
      assertThat(parent(parent(shuffle))).isEqualTo(find("query q17", rank));
      assertThat(parent(find("query q17", rank)).getName()).isEqualTo(rootName);
      assertThat(shuffle.getStartTimeUnixNano())
          .isBetween(parent(shuffle).getStartTimeUnixNano(), shuffle.getEndTimeUnixNano());
    }
    List<HistogramDataPoint> sent =
        metrics.stream()
            .filter(metric -> metric.getName().equals("dovetail.shuffle_payload_send"))
            .flatMap(metric -> metric.getHistogram().getDataPointsList().stream())
            .toList();
    assertThat(sent)
        .extracting(HistogramDataPoint::getSum)
        .containsExactlyInAnyOrder(2000.0, 4000.0, 6000.0);
    assertThat(sent)
        .allMatch(
            point ->
                point.getBucketCounts(
                        point
                            .getExplicitBoundsList()
                            .indexOf(point.getMax() == 1000 ? 1024.0 : 4096.0))
                    == 2);
  }

  private HttpServer receiver() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          if (exchange.getRequestURI().getPath().endsWith("traces")) {
            ExportTraceServiceRequest.parseFrom(exchange.getRequestBody())
                .getResourceSpansList()
                .forEach(
                    resource ->
                        resource
                            .getScopeSpansList()
                            .forEach(scope -> spans.addAll(scope.getSpansList())));
          } else {
            ExportMetricsServiceRequest.parseFrom(exchange.getRequestBody())
                .getResourceMetricsList()
                .forEach(
                    resource ->
                        resource
                            .getScopeMetricsList()
                            .forEach(scope -> metrics.addAll(scope.getMetricsList())));
          }
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
    return server;
  }

  private Span find(String name, int rank) {
    return spans.stream()
        .filter(span -> span.getName().equals(name) && number(span, "dovetail.rank") == rank)
        .findAny()
        .orElseThrow();
  }

  private Span parent(Span child) {
    return spans.stream()
        .filter(span -> span.getSpanId().equals(child.getParentSpanId()))
        .findAny()
        .orElseThrow();
  }

  private static long number(Span span, String key) {
    return span.getAttributesList().stream()
        .filter(pair -> pair.getKey().equals(key))
        .findAny()
        .orElseThrow()
        .getValue()
        .getIntValue();
  }

  /** Takes the receiver's URL, and the rank that has a span of the host's. */
  static final class Rank {
    private Rank() {}

    @SuppressWarnings("try") // The scope is only there to be closed.
    public static void main(String[] arguments) throws Exception {
      try (Engine engine =
              Engine.builder().fromEnvironment().statistics(Statistics.create()).start();
          OpenTelemetrySdk sdk = sdk(engine, arguments[0]);
          Registration listening = engine.listen(new QueryTracing(sdk, engine.rank()))) {
        var request =
            engine.rank() == Integer.parseInt(arguments[1])
                ? sdk.getTracer("host").spanBuilder("request").startSpan()
                : io.opentelemetry.api.trace.Span.getInvalid();
        try (Scope current = request.makeCurrent();
            Query query = engine.context().query("q17");
            var scan = query.span("scan");
            Shuffler rows = query.context().shuffler("rows", 3)) {
          scan.addRows(42);
          for (int partition = 0; partition < 3; partition++) {
            rows.insert(partition, Chunk.of(rows.allocate(1000 * (engine.rank() + 1))));
          }
          rows.finish().await();
        }
        request.end();
      }
    }

    private static OpenTelemetrySdk sdk(Engine engine, String url) {
      return OpenTelemetrySdk.builder()
          .setTracerProvider(
              SdkTracerProvider.builder()
                  .addSpanProcessor(
                      BatchSpanProcessor.builder(
                              OtlpHttpSpanExporter.builder()
                                  .setEndpoint(url + "/v1/traces")
                                  .build())
                          .build())
                  .build())
          .setMeterProvider(
              SdkMeterProvider.builder()
                  .registerMetricProducer(
                      new StatisticsProducer(engine.statistics(), engine.rank()))
                  .registerMetricReader(
                      PeriodicMetricReader.create(
                          OtlpHttpMetricExporter.builder()
                              .setEndpoint(url + "/v1/metrics")
                              .build()))
                  .build())
          .build();
    }
  }
}
