package dev.dovetail.opentelemetry;

import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.ExportedBounds;
import dev.dovetail.stats.internal.PrometheusNames;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.sdk.common.InstrumentationScopeInfo;
import io.opentelemetry.sdk.metrics.data.AggregationTemporality;
import io.opentelemetry.sdk.metrics.data.Data;
import io.opentelemetry.sdk.metrics.data.DoublePointData;
import io.opentelemetry.sdk.metrics.data.GaugeData;
import io.opentelemetry.sdk.metrics.data.HistogramData;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.data.MetricDataType;
import io.opentelemetry.sdk.metrics.data.SumData;
import io.opentelemetry.sdk.metrics.export.MetricProducer;
import io.opentelemetry.sdk.resources.Resource;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Gives a rank's lifetime statistics to OpenTelemetry's SDK, distributions with their buckets.
 * Register it with {@code SdkMeterProviderBuilder.registerMetricProducer}. Any thread may call it.
 */
public final class StatisticsProducer implements MetricProducer {
  private static final InstrumentationScopeInfo SCOPE =
      InstrumentationScopeInfo.create("dev.dovetail");

  private record Produced(
      Resource getResource,
      InstrumentationScopeInfo getInstrumentationScopeInfo,
      String getName,
      String getDescription,
      String getUnit,
      MetricDataType getType,
      Data<?> getData)
      implements MetricData {}

  private final Statistics statistics;
  private final int rank;
  private final long startedAt = epochNanos();

  /** Every point gets the attribute {@code rank}. */
  public StatisticsProducer(Statistics statistics, int rank) {
    this.statistics = statistics;
    this.rank = rank;
  }

  @Override
  public Collection<MetricData> produce(Resource resource) {
    Snapshot snapshot = statistics.withGaugeTimeout(Duration.ofSeconds(1)).lifetime();
    long now = epochNanos();
    List<MetricData> metrics = new ArrayList<>();
    for (String name : snapshot.names()) {
      metrics.add(convert(resource, snapshot.metric(name), snapshot.series(name), now));
    }
    return metrics;
  }

  private MetricData convert(
      Resource resource, Metric metric, Map<Labels, Summary> series, long now) {
    Data<?> data =
        switch (metric.kind()) {
          case COUNTER ->
              SumData.createDoubleSumData(
                  true, AggregationTemporality.CUMULATIVE, points(metric.unit(), series, now));
          case GAUGE -> GaugeData.createDoubleGaugeData(points(metric.unit(), series, now));
          case DISTRIBUTION ->
              HistogramData.create(
                  AggregationTemporality.CUMULATIVE,
                  series.entrySet().stream()
                      .map(one -> histogram(metric.unit(), one.getKey(), one.getValue(), now))
                      .toList());
        };
    MetricDataType type =
        switch (metric.kind()) {
          case COUNTER -> MetricDataType.DOUBLE_SUM;
          case GAUGE -> MetricDataType.DOUBLE_GAUGE;
          case DISTRIBUTION -> MetricDataType.HISTOGRAM;
        };
    String unit =
        switch (metric.unit()) {
          case COUNT -> "";
          case BYTES -> "By";
          case NANOSECONDS -> "s";
        };
    return new Produced(
        resource,
        SCOPE,
        "dovetail." + metric.name().replaceAll("[^A-Za-z0-9_.]", "_"),
        metric.help(),
        unit,
        type,
        data);
  }

  private List<DoublePointData> points(Unit unit, Map<Labels, Summary> series, long now) {
    return series.entrySet().stream()
        .map(
            one ->
                DoublePointData.create(
                    startedAt, now, attributes(one.getKey()), sum(unit, one.getValue()), List.of()))
        .toList();
  }

  private HistogramPointData histogram(Unit unit, Labels labels, Summary summary, long now) {
    List<Double> bounds = new ArrayList<>();
    List<Long> counts = new ArrayList<>();
    long below = 0;
    for (long bound : ExportedBounds.of(unit)) {
      bounds.add(PrometheusNames.inBaseUnit(unit, (double) bound));
      counts.add(summary.countAtMost(bound) - below);
      below = summary.countAtMost(bound);
    }
    counts.add(summary.count() - below);
    boolean any = summary.count() > 0;
    return HistogramPointData.create(
        startedAt,
        now,
        attributes(labels),
        sum(unit, summary),
        any,
        PrometheusNames.inBaseUnit(unit, (double) summary.min()),
        any,
        PrometheusNames.inBaseUnit(unit, (double) summary.max()),
        bounds,
        counts);
  }

  private Attributes attributes(Labels labels) {
    AttributesBuilder attributes = Attributes.builder().put("rank", Integer.toString(rank));
    labels.asMap().forEach(attributes::put);
    return attributes.build();
  }

  private static double sum(Unit unit, Summary summary) {
    return PrometheusNames.inBaseUnit(unit, summary.wideSum().doubleValue());
  }

  private static long epochNanos() {
    return Instant.EPOCH.until(Instant.now(), ChronoUnit.NANOS);
  }
}
