package dev.dovetail.spark.internal.live;

import com.sun.net.httpserver.HttpExchange;
import dev.dovetail.prometheus.StatisticsCollector;
import dev.dovetail.prometheus.internal.EndpointServer;
import dev.dovetail.prometheus.internal.FinalScrape;
import dev.dovetail.prometheus.internal.Replies;
import dev.dovetail.prometheus.internal.Router;
import dev.dovetail.prometheus.internal.Scrapes;
import dev.dovetail.sparklog.internal.output.SparkDocument;
import dev.dovetail.sparklog.internal.output.SparkPage;
import dev.dovetail.sparklog.internal.output.SparkTrace;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import io.prometheus.client.CollectorRegistry;
import java.io.IOException;
import java.net.BindException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Supplier;

/** Serves the application's page, document, trace and metrics from the driver. */
final class DriverEndpoint extends Router {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_CONNECTIONS = 16;
  private static final int MORE_PORTS = 16;
  private static final String JSON = "application/json";

  private final CollectorRegistry registry = new CollectorRegistry();
  private final FinalScrape finalScrape = new FinalScrape(TIMEOUT);
  private final Supplier<SparkReport> report;
  private final EndpointServer server;

  DriverEndpoint(LiveSettings settings, Statistics statistics, Supplier<SparkReport> report)
      throws IOException {
    this.report = report;
    StatisticsCollector collector = new StatisticsCollector();
    collector.attach(statistics, 0, Labels.none());
    registry.register(collector);
    server = bind(InetAddress.getByName(settings.host()), settings.port());
    server.start(this, null);
  }

  /** Takes the next free port, as Spark's UI does, since drivers often share a host. */
  private static EndpointServer bind(InetAddress host, int first) throws IOException {
    for (int port = first; ; port++) {
      try {
        return new EndpointServer(
            new InetSocketAddress(host, port), null, TIMEOUT, MAX_CONNECTIONS);
      } catch (BindException e) {
        if (port == first + MORE_PORTS) {
          throw e;
        }
      }
    }
  }

  int port() {
    return server.address.getPort();
  }

  @Override
  protected void route(String path, HttpExchange exchange) throws IOException {
    switch (path) {
      case "/metrics" -> Scrapes.answer(exchange, finalScrape, registry::metricFamilySamples);
      case "/" ->
          Replies.ok(
              exchange,
              "text/html; charset=utf-8",
              text -> text.write(SparkPage.html(report.get())));
      case "/job" -> Replies.ok(exchange, JSON, text -> SparkDocument.write(report.get(), text));
      case "/trace" -> Replies.stream(exchange, JSON, text -> SparkTrace.write(report.get(), text));
      default ->
          Replies.error(
              exchange,
              HttpURLConnection.HTTP_NOT_FOUND,
              "the paths are /, /job, /trace and /metrics");
    }
  }

  /** First lets a Prometheus server that scrapes it see the last values. */
  void close() {
    finalScrape.await();
    server.close();
  }
}
