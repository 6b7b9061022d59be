package dev.dovetail.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Series of one name whose labels have different keys. The build runs it on two Micrometers. */
class TagKeysTest {
  private static final Metric ROWS = Metric.counter("rows", Unit.COUNT, "Rows.");

  private final Statistics statistics = Statistics.create(2);
  private final StatisticsBinder binder = new StatisticsBinder(statistics, 0);
  private final PrometheusMeterRegistry prometheus =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  @AfterEach
  void closeBinder() {
    binder.close();
  }

  @Test
  void keysThatAppearLaterLoseNoSeriesOfAnyKind() {
    prometheus.config().commonTags("app", "etl");
    binder.bindTo(prometheus);
    for (Labels labels :
        List.of(Labels.none(), Labels.of("a", "1"), Labels.of("b", "2"), Labels.of("c", "3"))) {
      statistics.counter(ROWS, labels).add(5);
      statistics.gauge(Metric.gauge("depth", Unit.COUNT, ""), labels).set(5);
      statistics.gauge(Metric.gauge("age", Unit.NANOSECONDS, ""), labels).set(5_000_000_000L);
      statistics.timer(Metric.timer("query", ""), labels).record(5_000_000_000L);
      statistics.distribution(Metric.distribution("size", Unit.COUNT, ""), labels).record(5);
      binder.refresh();
    }

    for (String name :
        List.of("rows_total", "depth", "age_seconds", "query_seconds_sum", "size_sum_total")) {
      assertThat(samples(name))
          .as(name)
          .containsExactlyInAnyOrder(
              "{app=etl,rank=0} 5.0",
              "{a=1,app=etl,rank=0} 5.0",
              "{app=etl,b=2,rank=0} 5.0",
              "{app=etl,overflow=true,rank=0} 5.0");
    }
  }

  @Test
  void bindersOfOneRegistryMayDifferInTheirKeys() {
    statistics.counter(ROWS).add(1);
    binder.bindTo(prometheus);
    Statistics other = Statistics.create();
    other.counter(ROWS, Labels.of("table", "t")).add(2);

    try (var second = new StatisticsBinder(other, 1, Tags.of("pool", "b"))) {
      second.bindTo(prometheus);
      assertThat(samples("rows_total"))
          .containsExactlyInAnyOrder("{rank=0} 1.0", "{pool=b,rank=1,table=t} 2.0");
    }
    assertThat(samples("rows_total")).containsExactly("{rank=0} 1.0");
  }

  @Test
  void aPrometheusRegistryThatJoinsACompositeGetsEverySeries() {
    var composite = new CompositeMeterRegistry();
    statistics.counter(ROWS).add(1);
    statistics.counter(ROWS, Labels.of("table", "t")).add(2);
    binder.bindTo(composite);

    composite.add(prometheus);
    binder.refresh();

    assertThat(samples("rows_total"))
        .containsExactlyInAnyOrder("{rank=0} 1.0", "{rank=0,table=t} 2.0");
  }

  @Test
  void otherRegistriesKeepTheirMetersAndGetNoEmptyTags() {
    var simple = new SimpleMeterRegistry();
    statistics.counter(ROWS).add(1);
    binder.bindTo(simple);
    Meter first = simple.get("dovetail.rows").meter();

    statistics.counter(ROWS, Labels.of("table", "t")).add(2);
    binder.refresh();

    assertThat(simple.getMeters()).hasSize(2).anyMatch(meter -> meter == first);
  }

  @Test
  void aRenamedLabelDoesNotHideOneThatAlreadyHasThePrefix() {
    statistics.counter(ROWS, Labels.of("pool", "x")).add(1);
    statistics.counter(ROWS, Labels.of("exported_pool", "x")).add(2);
    try (var tagged = new StatisticsBinder(statistics, 0, Tags.of("pool", "b"))) {
      tagged.bindTo(prometheus);

      assertThat(samples("rows_total"))
          .containsExactlyInAnyOrder(
              "{exported_pool=x,pool=b,rank=0} 1.0",
              "{exported_exported_pool=x,pool=b,rank=0} 2.0");
    }
  }

  @Test
  void aSecondBinderWithTheSameTagsWarnsAndLeavesTheFirstAlone() {
    statistics.counter(ROWS).add(1);
    binder.bindTo(prometheus);
    List<String> warnings = new CopyOnWriteArrayList<>();
    Logger log = Logger.getLogger(Binding.class.getName());
    log.setFilter(record -> !warnings.add(record.getMessage()));
    try (var twin = new StatisticsBinder(statistics, 0)) {
      twin.bindTo(prometheus);
    } finally {
      log.setFilter(null);
    }

    assertThat(warnings).singleElement().asString().contains("\"rows\"", "another binder");
    assertThat(samples("rows_total")).containsExactly("{rank=0} 1.0");
  }

  /** Labels and value as Prometheus stores them, which is without empty labels. */
  private List<String> samples(String name) {
    return prometheus
        .scrape()
        .lines()
        .filter(line -> line.startsWith("dovetail_" + name + "{"))
        .map(line -> line.substring(line.indexOf('{')))
        .map(line -> line.replaceAll("\\w+=\"\",?|\"", "").replace(",}", "}"))
        .toList();
  }
}
