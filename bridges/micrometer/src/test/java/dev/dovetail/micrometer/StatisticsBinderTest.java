package dev.dovetail.micrometer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StatisticsBinderTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Metric SENT = Metric.counter("sent", Unit.BYTES, "Bytes sent.");

  private final Statistics statistics = Statistics.create(2);
  private final MockClock clock = new MockClock();
  private final MeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
  private final StatisticsBinder binder = new StatisticsBinder(statistics, 3);

  @AfterEach
  void closeBinder() {
    binder.close();
  }

  @Test
  void everyKindBecomesAMeterInItsUnit() {
    recordEveryKind();
    binder.bindTo(registry);

    FunctionCounter sent =
        registry.get("dovetail.sent").tags("rank", "3", "peer", "1").functionCounter();
    assertThat(sent.count()).isEqualTo(4096);
    assertThat(sent.getId().getBaseUnit()).isEqualTo("bytes");
    assertThat(sent.getId().getDescription()).isEqualTo("Bytes sent.");
    assertThat(count("dovetail.busy")).isEqualTo(1.5);
    assertThat(registry.get("dovetail.depth").gauge().value()).isEqualTo(-7);
    assertThat(registry.get("dovetail.age").timeGauge().value(MILLISECONDS)).isEqualTo(250);
    assertThat(registry.get("dovetail.query").functionTimer().count()).isEqualTo(2);
    assertThat(registry.get("dovetail.query").functionTimer().totalTime(MILLISECONDS))
        .isEqualTo(3000);
    assertThat(count("dovetail.chunk.size.count")).isEqualTo(2);
    assertThat(count("dovetail.chunk.size.sum")).isEqualTo(30);
  }

  @Test
  void thePrometheusRegistryShowsEverySeriesEvenPastTheCap() {
    recordEveryKind();
    statistics.counter(SENT, Labels.of("peer", "2")).add(1);
    statistics.counter(SENT, Labels.of("peer", "4")).add(9);
    var prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    binder.bindTo(prometheus);

    assertThat(prometheus.scrape().lines())
        .contains(
            "dovetail_sent_bytes_total{overflow=\"\",peer=\"1\",rank=\"3\"} 4096.0",
            "dovetail_sent_bytes_total{overflow=\"true\",peer=\"\",rank=\"3\"} 9.0",
            "dovetail_busy_seconds_total{rank=\"3\"} 1.5",
            "dovetail_age_seconds{rank=\"3\"} 0.25",
            "dovetail_query_seconds_sum{rank=\"3\"} 3.0",
            "dovetail_chunk_size_count_total{rank=\"3\"} 2.0",
            "dovetail_chunk_size_sum_bytes_total{rank=\"3\"} 30.0");
  }

  @Test
  void countersKeepRisingThroughAClearAndACollection() {
    statistics.counter(SENT).add(5);
    binder.bindTo(registry);

    statistics.clear();
    statistics.counter(SENT).add(2);
    System.gc();
    clock.add(Duration.ofSeconds(1));

    assertThat(count("dovetail.sent")).isEqualTo(7);
    assertThat(statistics.snapshot().get("sent").sum()).isEqualTo(2);
  }

  @Test
  void aSumPastTheLongRangeDoesNotWrap() {
    for (int i = 0; i < 4; i++) {
      statistics.counter(SENT).add(1L << 62);
    }
    binder.bindTo(registry);

    assertThat(count("dovetail.sent")).isEqualTo(0x1p64);
  }

  @Test
  void aSeriesThatAppearsLaterGetsItsMeter() {
    binder.bindTo(registry);
    statistics.counter(SENT).add(5);

    await().atMost(PATIENCE).ignoreExceptions().until(() -> count("dovetail.sent") == 5);
  }

  @Test
  void closingRemovesMetersAndThreadSoThatAnotherRankCanFollow() {
    statistics.counter(SENT).add(5);
    binder.bindTo(registry);
    binder.bindTo(registry);
    assertThat(registry.getMeters()).hasSize(1);

    binder.close();

    assertThat(registry.getMeters()).isEmpty();
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().equals("dovetail-micrometer")));
    assertThatThrownBy(() -> binder.bindTo(registry)).hasMessage("the binder is closed");
    try (var next = new StatisticsBinder(statistics, 0)) {
      next.bindTo(registry);
      assertThat(registry.get("dovetail.sent").tag("rank", "0").functionCounter().count())
          .isEqualTo(5);
    }
  }

  @Test
  void aLabelThatMeetsAConstantTagKeepsItsValue() {
    statistics.counter(SENT, Labels.of("pool", "own")).add(5);
    try (var tagged = new StatisticsBinder(statistics, 0, Tags.of("pool", "constant"))) {
      tagged.bindTo(registry);
      assertThat(registry.get("dovetail.sent").meter().getId().getTags())
          .containsExactlyElementsOf(
              Tags.of("exported_pool", "own", "pool", "constant", "rank", "0"));
    }
  }

  @Test
  void twoStatisticsNeverShareAMeter() {
    statistics.record("rows", Unit.BYTES, 10);
    statistics.add("rows-count", Unit.COUNT, 99);
    statistics.add("sent", Unit.BYTES, 5);
    binder.bindTo(registry);

    assertThat(count("dovetail.rows.count")).isEqualTo(1);
    assertThat(count("dovetail.sent")).isEqualTo(5);
  }

  @Test
  void aNegativeRankAndARankTagAreRefused() {
    assertThatThrownBy(() -> new StatisticsBinder(statistics, -1)).hasMessageContaining("-1");
    assertThatThrownBy(() -> new StatisticsBinder(statistics, 0, Tags.of("rank", "1")))
        .hasMessageContaining("\"rank\"");
  }

  private void recordEveryKind() {
    statistics.counter(SENT, Labels.of("peer", "1")).add(4096);
    statistics.add("busy", Unit.NANOSECONDS, 1_500_000_000);
    statistics.gauge("depth", Unit.COUNT).set(-7);
    statistics.gauge("age", Unit.NANOSECONDS).set(250_000_000);
    statistics.timer("query").record(1_000_000_000);
    statistics.timer("query").record(2_000_000_000);
    statistics.record("chunk-size", Unit.BYTES, 10);
    statistics.record("chunk-size", Unit.BYTES, 20);
  }

  private double count(String meter) {
    return registry.get(meter).functionCounter().count();
  }
}
