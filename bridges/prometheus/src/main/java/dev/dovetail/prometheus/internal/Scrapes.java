package dev.dovetail.prometheus.internal;

import com.sun.net.httpserver.HttpExchange;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.util.Enumeration;
import java.util.function.Supplier;

/** Answers requests for {@code /metrics}. */
public final class Scrapes {
  private Scrapes() {}

  public static void answer(
      HttpExchange exchange,
      FinalScrape finalScrape,
      Supplier<Enumeration<MetricFamilySamples>> families)
      throws IOException {
    finalScrape.recordStart(exchange);
    boolean isFinal = finalScrape.hasBegun();
    String format = format(exchange);
    Replies.ok(exchange, format, text -> TextFormat.writeFormat(format, text, families.get()));
    if (isFinal) {
      finalScrape.recordFinal(exchange);
    }
  }

  /** simpleclient's own choice ignores the client's preferences. */
  private static String format(HttpExchange exchange) {
    double openMetrics = Replies.preference(exchange, "Accept", "application/openmetrics-text");
    return openMetrics > 0 && openMetrics >= Replies.preference(exchange, "Accept", "text/plain")
        ? TextFormat.CONTENT_TYPE_OPENMETRICS_100
        : TextFormat.CONTENT_TYPE_004;
  }
}
