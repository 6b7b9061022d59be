package dev.dovetail.stats;

import dev.dovetail.stats.internal.schema.Aggregation;
import dev.dovetail.stats.internal.schema.MetricUnit;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Formats a snapshot as text. */
final class TextReport {
  private TextReport() {}

  static String of(Snapshot snapshot) {
    SortedMap<String, List<Consumer<AlignedTable>>> lines = new TreeMap<>();
    Set<String> grouped = new HashSet<>();
    for (ReportEntry entry : snapshot.reportEntries()) {
      List<String> missing =
          entry.statistics().stream().filter(name -> !snapshot.names().contains(name)).toList();
      if (missing.isEmpty()) {
        grouped.addAll(entry.statistics());
      }
      String text =
          missing.isEmpty() ? entry(snapshot, entry) : "no " + String.join(", ", missing) + " yet";
      lines
          .computeIfAbsent(entry.title(), title -> new ArrayList<>())
          .add(table -> table.add(entry.title(), text));
    }
    for (String name : snapshot.names()) {
      if (!grouped.contains(name)) {
        lines
            .computeIfAbsent(name, title -> new ArrayList<>())
            .add(table -> addStatistic(table, snapshot, name));
      }
    }
    AlignedTable table = new AlignedTable();
    lines.values().forEach(sameTitle -> sameTitle.forEach(line -> line.accept(table)));
    return (lines.isEmpty() ? "Statistics: none\n" : "Statistics:\n" + table) + memory(snapshot);
  }

  private static void addStatistic(AlignedTable table, Snapshot snapshot, String name) {
    Metric metric = snapshot.metric(name);
    table.add(name, describe(metric, snapshot.get(name)));
    Map<Labels, Summary> series = snapshot.series(name);
    if (!series.keySet().equals(Set.of(Labels.none()))) {
      series.forEach(
          (labels, summary) -> {
            if (summary.count() > 0) {
              table.add("  " + labels, describe(metric, summary));
            }
          });
    }
  }

  private static String describe(Metric metric, Summary summary) {
    Unit unit = metric.unit();
    String figure = figure(metric, summary, unit);
    if (metric.kind() != Kind.DISTRIBUTION || summary.count() == 0) {
      return figure;
    }
    return String.format(
        Locale.ROOT,
        "%s (count %,d, min %s, p50 %s, p99 %s, max %s)",
        figure,
        summary.count(),
        unit.format(summary.min()),
        unit.format(summary.percentile(50)),
        unit.format(summary.percentile(99)),
        unit.format(summary.max()));
  }

  /** The sum, or the maximum where a sum would mean nothing. */
  private static String figure(Metric metric, Summary summary, Unit unit) {
    Aggregation aggregation = Aggregation.of(metric.spec());
    if (aggregation == Aggregation.SAMPLED && summary.count() > 0) {
      return "up to " + unit.format(summary.max());
    }
    // A gauge has one value for each snapshot that was merged.
    if (aggregation == Aggregation.PER_RANK && metric.kind() == Kind.GAUGE && summary.count() > 1) {
      return unit.format(summary.max()) + " (highest of " + summary.count() + ")";
    }
    return unit.format(summary.wideSum());
  }

  private static String entry(Snapshot snapshot, ReportEntry entry) {
    List<Summary> parts = entry.statistics().stream().map(snapshot::get).toList();
    return switch (entry.format()) {
      case PLAIN -> figures(snapshot, entry, Unit.COUNT);
      case BYTES -> figures(snapshot, entry, Unit.BYTES);
      case DURATION -> figures(snapshot, entry, Unit.NANOSECONDS);
      case HIT_RATE -> hitRate(parts);
      case THROUGHPUT -> throughput(parts.get(0).wideSum(), parts.get(1).wideSum());
    };
  }

  private static String figures(Snapshot snapshot, ReportEntry entry, Unit unit) {
    StringJoiner text = new StringJoiner(", ");
    for (String name : entry.statistics()) {
      String prefix = entry.statistics().size() == 1 ? "" : name + " ";
      text.add(prefix + figure(snapshot.metric(name), snapshot.get(name), unit));
    }
    return text.toString();
  }

  private static String hitRate(List<Summary> parts) {
    BigInteger hits = parts.get(0).wideSum();
    BigInteger tries =
        parts.size() == 1
            ? BigInteger.valueOf(parts.get(0).count())
            : hits.add(parts.get(1).wideSum());
    String counts = String.format(Locale.ROOT, "%,d of %,d", hits, tries);
    if (tries.signum() == 0) {
      return counts;
    }
    double percent = 100 * hits.doubleValue() / tries.doubleValue();
    return String.format(Locale.ROOT, "%s (%.1f%%)", counts, percent);
  }

  private static String throughput(BigInteger bytes, BigInteger nanos) {
    String text = Unit.BYTES.format(bytes) + " in " + Unit.NANOSECONDS.format(nanos);
    if (nanos.signum() == 0) {
      return text;
    }
    return text + " (" + MetricUnit.bytes(1e9 * bytes.doubleValue() / nanos.doubleValue()) + "/s)";
  }

  private static String memory(Snapshot snapshot) {
    if (snapshot.memoryRecords().isEmpty()) {
      return "";
    }
    AlignedTable table = new AlignedTable();
    table.add("scope", "calls", "peak", "global peak", "total");
    snapshot
        .memoryRecords()
        .forEach(
            (name, record) ->
                table.add(
                    name,
                    Unit.COUNT.format(record.calls()),
                    Unit.BYTES.format(record.peakBytes()),
                    Unit.BYTES.format(record.globalPeakBytes()),
                    Unit.BYTES.format(record.totalBytes())));
    return "Memory scopes:\n" + table;
  }
}
