package dev.dovetail.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.PrometheusNames;
import java.util.List;

/** A statistic's exported names, and the parts of its text that never change. Immutable. */
final class Family {
  static final Family STATISTICS_ID =
      gauge(
          "statistics-id",
          "Changes when the totals of a rank come from another Statistics object.");

  static final Family RANK_RUNNING =
      gauge("rank-running", "1 until the engine or its endpoint is closed, then 0.");

  /** What the export adds to a rank's statistics. */
  static final List<Family> OF_EXPORT = List.of(STATISTICS_ID, RANK_RUNNING);

  final Metric metric;

  /** Without {@code _total}, {@code _bucket}, {@code _sum} or {@code _count}. */
  final String name;

  /** With a counter's {@code _total}. */
  final String exposed;

  final byte[] exposedText;
  final String unit;
  final String help;
  private final byte[] textHeader;
  private final byte[] openMetricsHeader;

  Family(Metric metric) {
    this.metric = metric;
    name = PrometheusNames.family(metric);
    exposed = PrometheusNames.exposed(metric);
    exposedText = exposed.getBytes(UTF_8);
    unit = PrometheusNames.baseUnit(metric.unit());
    help = metric.help().isBlank() ? metric.name() : metric.help();
    String type =
        switch (metric.kind()) {
          case COUNTER -> "counter";
          case GAUGE -> "gauge";
          case DISTRIBUTION -> "histogram";
        };
    textHeader =
        (comment("HELP", exposed, Escapes.line(help)) + comment("TYPE", exposed, type))
            .getBytes(UTF_8);
    openMetricsHeader =
        (comment("HELP", name, Escapes.quoted(help))
                + comment("TYPE", name, type)
                + (unit.isEmpty() ? "" : comment("UNIT", name, unit)))
            .getBytes(UTF_8);
  }

  byte[] header(Format format) {
    return format == Format.TEXT ? textHeader : openMetricsHeader;
  }

  /** Whether another rank's statistic of the same name measures the same thing. */
  boolean fits(Metric other) {
    return metric.kind() == other.kind() && metric.unit() == other.unit();
  }

  private static Family gauge(String name, String help) {
    return new Family(Metric.gauge(name, Unit.COUNT, help));
  }

  private static String comment(String keyword, String name, String text) {
    return "# " + keyword + " " + name + " " + text + "\n";
  }
}
