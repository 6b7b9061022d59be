package dev.dovetail.prometheus;

import static dev.dovetail.prometheus.internal.ExportedNames.RANK_RUNNING;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.util.stream.Collectors.toList;

import com.sun.net.httpserver.HttpExchange;
import dev.dovetail.engine.Engine;
import dev.dovetail.profile.RankReport;
import dev.dovetail.prometheus.internal.FinalScrape;
import dev.dovetail.prometheus.internal.MetricFamilies;
import dev.dovetail.prometheus.internal.Replies;
import dev.dovetail.prometheus.internal.Router;
import dev.dovetail.prometheus.internal.Scrapes;
import io.prometheus.client.Collector;
import io.prometheus.client.CollectorRegistry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What each path of the endpoint answers. */
final class Routes extends Router {
  private static final String JSON = "application/json";
  private static final String HTML = "text/html; charset=utf-8";
  private static final String INDEX =
      """
      <!doctype html>
      <html lang="en"><meta charset="utf-8"><title>Dovetail</title>
      <h1>Dovetail</h1>
      <ul>
      <li><a href="metrics">metrics</a>: lifetime statistics for Prometheus
      <li><a href="audit">audit</a>: the Statistics that each component holds
      <li><a href="flight">flight</a>: recent operations and their state
      <li><a href="targets">targets</a>: every rank's endpoint
      </ul>
      """;

  private final Supplier<ExportedRanks> sources;
  private final CollectorRegistry registry = new CollectorRegistry();
  private final FinalScrape finalScrape;
  private final @Nullable Function<List<RankReport>, String> page;

  /** A slow renderer must not be able to take up all the connections. */
  private final Semaphore renderers;

  Routes(
      Supplier<ExportedRanks> sources,
      RunningRanks running,
      FinalScrape finalScrape,
      @Nullable Function<List<RankReport>, String> page,
      int maxRenderers) {
    this.sources = sources;
    this.finalScrape = finalScrape;
    this.page = page;
    this.renderers = new Semaphore(maxRenderers);
    registry.register(
        new Collector() {
          @Override
          public List<MetricFamilySamples> collect() {
            ExportedRanks now = sources.get();
            Map<Map<String, String>, Integer> states = running.read(now, finalScrape.hasBegun());
            MetricFamilies families = now.read();
            states.forEach((labels, runs) -> families.addGauge(RANK_RUNNING, labels, runs));
            return families.collect();
          }
        });
  }

  /** An IOException must reach the server, which otherwise never forgets the connection. */
  @Override
  protected void route(String path, HttpExchange exchange) throws IOException {
    ExportedRanks now = sources.get();
    List<ExportedRank> ranks = now.all();
    switch (path) {
      case "/metrics" -> Scrapes.answer(exchange, finalScrape, registry::metricFamilySamples);
      case "/audit" -> json(ranks, JsonReplies.audit(ranks), exchange);
      case "/flight" -> json(ranks, JsonReplies.flight(ranks), exchange);
      case "/targets" -> json(ranks, JsonReplies.targets(now.engines()), exchange);
      case "/" -> page(now.engines(), exchange);
      default ->
          Replies.error(
              exchange, HTTP_NOT_FOUND, "the paths are /, /metrics, /audit, /flight and /targets");
    }
  }

  /** An empty list is not sent, since Prometheus would then drop every target it has. */
  private static void json(List<ExportedRank> ranks, Replies.Body document, HttpExchange exchange)
      throws IOException {
    if (ranks.isEmpty()) {
      Replies.error(exchange, HTTP_UNAVAILABLE, "no rank is attached to this endpoint");
    } else {
      Replies.ok(exchange, JSON, document);
    }
  }

  private void page(List<Engine> engines, HttpExchange exchange) throws IOException {
    if (!renderers.tryAcquire()) {
      Replies.error(exchange, HTTP_UNAVAILABLE, "the page is being rendered for others; try again");
      return;
    }
    String html;
    try {
      html =
          page == null || engines.isEmpty()
              ? INDEX
              : page.apply(engines.stream().map(Engine::report).collect(toList()));
    } finally {
      renderers.release();
    }
    Replies.ok(exchange, HTML, text -> text.write(html));
  }
}
