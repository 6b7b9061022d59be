package dev.dovetail.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.profile.RankReport;
import dev.dovetail.prometheus.internal.http.Handler;
import dev.dovetail.prometheus.internal.http.Reply;
import dev.dovetail.prometheus.internal.http.Reply.Status;
import dev.dovetail.prometheus.internal.http.Request;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What each path of the endpoint answers. */
final class Routes implements Handler {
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

  private final Supplier<Sources> sources;
  private final RunningRanks running;
  private final FinalScrape finalScrape;
  private final @Nullable Function<List<RankReport>, String> page;

  /** A slow renderer must not be able to take up all the connections. */
  private final Semaphore renderers;

  /** The last scrape's buffer. Scrapes that overlap make their own. */
  private final AtomicReference<@Nullable TextBuffer> spare = new AtomicReference<>();

  Routes(
      Supplier<Sources> sources,
      RunningRanks running,
      FinalScrape finalScrape,
      @Nullable Function<List<RankReport>, String> page,
      int maxRenderers) {
    this.sources = sources;
    this.running = running;
    this.finalScrape = finalScrape;
    this.page = page;
    this.renderers = new Semaphore(maxRenderers);
  }

  @Override
  public void handle(Request request, Reply reply) throws IOException {
    Sources now = sources.get();
    switch (request.path()) {
      case "/metrics" -> metrics(now, request, reply);
      case "/audit" -> json(now, Documents.audit(now.all()), reply);
      case "/flight" -> json(now, Documents.flight(now.all()), reply);
      case "/targets" -> json(now, Documents.targets(now.all()), reply);
      case "/" -> page(now, reply);
      default ->
          reply.refuse(Status.NOT_FOUND, "the paths are /, /metrics, /audit, /flight and /targets");
    }
  }

  /** An empty list would be a claim: Prometheus, for one, would drop every target it has. */
  private static void json(Sources now, byte[] document, Reply reply) throws IOException {
    if (now.all().isEmpty()) {
      reply.refuse(Status.UNAVAILABLE, "no rank is attached to this endpoint");
    } else {
      reply.ok(JSON, ByteBuffer.wrap(document));
    }
  }

  private static Format format(Request request) {
    double openMetrics = request.preference("accept", "application/openmetrics-text");
    return openMetrics > 0 && openMetrics >= request.preference("accept", "text/plain")
        ? Format.OPEN_METRICS
        : Format.TEXT;
  }

  private void metrics(Sources now, Request request, Reply reply) throws IOException {
    finalScrape.recordStart(request);
    boolean isFinal = finalScrape.hasBegun();
    Format format = format(request);
    TextBuffer buffer = spare.getAndSet(null);
    if (buffer == null) {
      buffer = new TextBuffer();
    }
    try {
      Exposition.write(now, running.read(now, isFinal), format, buffer);
      reply.ok(format.contentType, buffer.contents());
    } finally {
      spare.set(buffer);
    }
    if (isFinal) {
      finalScrape.recordFinal(request);
    }
  }

  private void page(Sources now, Reply reply) throws IOException {
    if (!renderers.tryAcquire()) {
      reply.refuse(Status.UNAVAILABLE, "the page is being rendered for others; try again");
      return;
    }
    String html;
    try {
      html = render(now);
    } finally {
      renderers.release();
    }
    reply.ok(HTML, ByteBuffer.wrap(html.getBytes(UTF_8)));
  }

  private String render(Sources now) {
    if (page == null) {
      return INDEX;
    }
    List<RankReport> reports = new ArrayList<>();
    for (Source source : now.all()) {
      if (source.engine != null) {
        reports.add(source.engine.report());
      }
    }
    return reports.isEmpty() ? INDEX : page.apply(reports);
  }
}
