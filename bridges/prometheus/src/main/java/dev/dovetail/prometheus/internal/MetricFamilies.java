package dev.dovetail.prometheus.internal;

import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.ExportedBounds;
import dev.dovetail.stats.internal.PrometheusNames;
import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One reading of some ranks' lifetime values, as simpleclient's families. */
public final class MetricFamilies extends Collector {
  /** An inclusive upper bound of a histogram: in the recorded unit, and as its label. */
  private record UpperBound(long value, String le) {}

  private static final List<UpperBound> COUNT_BOUNDS = bounds(Unit.COUNT, 0);
  private static final List<UpperBound> BYTE_BOUNDS = bounds(Unit.BYTES, 0);
  private static final List<UpperBound> NANOSECOND_BOUNDS = bounds(Unit.NANOSECONDS, 9);

  /** By statistic, since the formats want each family in one piece. */
  private final Map<String, MetricFamilySamples> families = new LinkedHashMap<>();

  private final ExportedNames names;

  public MetricFamilies(ExportedNames names) {
    this.names = names;
  }

  /** Adds one rank's values; the function gives all the labels of a series. */
  public void add(Snapshot snapshot, Function<Labels, Map<String, String>> allLabels) {
    for (String name : snapshot.names()) {
      Map<Labels, Summary> series = snapshot.series(name);
      Metric metric = series.isEmpty() ? null : names.claim(snapshot.metric(name));
      if (metric != null) {
        series.forEach((labels, summary) -> add(metric, allLabels.apply(labels), summary));
      }
    }
  }

  /** Returns a statistic's family, without samples. */
  public static MetricFamilySamples empty(Metric metric) {
    Type type =
        switch (metric.kind()) {
          case COUNTER -> Type.COUNTER;
          case GAUGE -> Type.GAUGE;
          case DISTRIBUTION -> Type.HISTOGRAM;
        };
    String unit = PrometheusNames.baseUnit(metric.unit());
    String help = metric.help().isBlank() ? metric.name() : metric.help();
    return new MetricFamilySamples(
        PrometheusNames.family(metric), unit, type, help, new ArrayList<>());
  }

  @Override
  public List<MetricFamilySamples> collect() {
    return new ArrayList<>(families.values());
  }

  public void addGauge(Metric metric, Map<String, String> labels, long value) {
    MetricFamilySamples family = families.computeIfAbsent(metric.name(), unused -> empty(metric));
    List<String> keys = List.copyOf(labels.keySet());
    family.samples.add(new Sample(family.name, keys, List.copyOf(labels.values()), (double) value));
  }

  private void add(Metric metric, Map<String, String> labels, Summary summary) {
    MetricFamilySamples family = families.computeIfAbsent(metric.name(), unused -> empty(metric));
    List<Sample> out = family.samples;
    List<String> keys = List.copyOf(labels.keySet());
    List<String> values = List.copyOf(labels.values());
    double sum = PrometheusNames.inBaseUnit(metric.unit(), summary.wideSum().doubleValue());
    if (metric.kind() != Kind.DISTRIBUTION) {
      String name = metric.kind() == Kind.COUNTER ? family.name + "_total" : family.name;
      out.add(new Sample(name, keys, values, sum));
      return;
    }
    String bucketName = family.name + "_bucket";
    List<String> bucketKeys = plus(keys, "le");
    for (UpperBound bound : bounds(metric.unit())) {
      double atMost = (double) summary.countAtMost(bound.value);
      out.add(new Sample(bucketName, bucketKeys, plus(values, bound.le), atMost));
    }
    double count = (double) summary.count();
    out.add(new Sample(bucketName, bucketKeys, plus(values, "+Inf"), count));
    out.add(new Sample(family.name + "_count", keys, values, count));
    out.add(new Sample(family.name + "_sum", keys, values, sum));
  }

  private static List<String> plus(List<String> list, String last) {
    List<String> longer = new ArrayList<>(list);
    longer.add(last);
    return longer;
  }

  private static List<UpperBound> bounds(Unit unit) {
    return switch (unit) {
      case COUNT -> COUNT_BOUNDS;
      case BYTES -> BYTE_BOUNDS;
      case NANOSECONDS -> NANOSECOND_BOUNDS;
    };
  }

  private static List<UpperBound> bounds(Unit unit, int decimals) {
    return ExportedBounds.of(unit).stream()
        .map(value -> new UpperBound(value, BigDecimal.valueOf(value, decimals).toPlainString()))
        .toList();
  }
}
