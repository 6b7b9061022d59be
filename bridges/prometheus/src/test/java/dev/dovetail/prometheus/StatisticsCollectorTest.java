package dev.dovetail.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import dev.dovetail.testing.Needs;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatisticsCollectorTest {
  @Test
  void aSupplierThatNeverReturnsHoldsUpNoScrape() {
    Statistics blocked = Statistics.create();
    Metric depth = Metric.gauge("depth", Unit.COUNT, "Queue depth.");
    CompletableFuture<Long> never = new CompletableFuture<>();
    blocked.gauge(depth).set(4);
    blocked.gauge(depth, Labels.none(), never::join);
    CollectorRegistry scraped = new CollectorRegistry();
    StatisticsCollector exporter = new StatisticsCollector().register(scraped);
    exporter.attach(blocked, 0, Labels.none());

    Double value =
        scraped.getSampleValue("dovetail_depth", new String[] {"rank"}, new String[] {"0"});
    never.complete(0L);

    assertThat(value).isEqualTo(4);
  }

  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:[^\"\\\\]|\\\\.)*)\"");

  private final Statistics first = Statistics.create();
  private final Statistics second = Statistics.create();
  private final StatisticsCollector collector = new StatisticsCollector();

  @BeforeEach
  void recordEveryKind() {
    collector.attach(first, 0, Labels.none());
    collector.attach(second, 1, Labels.of("pool", "b"));
    first.counter(Metric.counter("sent", Unit.BYTES, "Sent."), Labels.of("to", "\"é\\\n")).add(7);
    first.add("event-loop-total", Unit.NANOSECONDS, 1_500_000_000);
    first.gauge("depth", Unit.COUNT).set(-2);
    first.timer("query").record(3_000_000);
    for (long size = 1; size < 1L << 40; size *= 3) {
      first.record("chunk", Unit.BYTES, size);
      second.record("chunk", Unit.BYTES, size * 2);
    }
  }

  @Test
  void aSimpleclientRegistryShowsWhatTheEndpointShows() throws Exception {
    CollectorRegistry registry = new CollectorRegistry(true);
    registry.register(collector);
    second.add("registered-later", Unit.COUNT, 1);
    StringWriter text = new StringWriter();
    TextFormat.write004(text, registry.metricFamilySamples());

    assertThat(samples(text.toString())).isEqualTo(endpointSamples());
    Promtool.accepts(text.toString());
  }

  @Test
  void aSecondCollectorInOneRegistryIsRefused() {
    CollectorRegistry registry = new CollectorRegistry();
    new StatisticsCollector().register(registry);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> registry.register(new StatisticsCollector()))
        .withMessageContaining("already in use by another Collector of type StatisticsCollector");
    assertThatIllegalArgumentException().isThrownBy(() -> collector.register(registry));
  }

  @Test
  void aFilteredScrapeFindsBuiltInStatisticsAndThoseThatExistedAtRegistration() {
    CollectorRegistry registry = new CollectorRegistry();
    registry.register(collector);
    first.add("peers-lost", Unit.COUNT, 1);

    for (String name : Set.of("dovetail_depth", "dovetail_peers_lost_total")) {
      assertThat(Collections.list(registry.filteredMetricFamilySamples(Set.of(name))))
          .flatMap(family -> family.samples)
          .extracting("name")
          .containsExactly(name);
    }
  }

  @Test
  void twoCollectorsInTheNewerClientGiveEachFamilyOnce() throws Exception {
    StatisticsCollector another = new StatisticsCollector();
    another.attach(first, 7, Labels.none());
    PrometheusRegistry registry = new PrometheusRegistry();
    registry.register(new NativeCollector(collector));
    registry.register(new NativeCollector(another));
    var text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());

    assertThat(text.toString(UTF_8))
        .containsOnlyOnce("# TYPE dovetail_depth ")
        .contains("dovetail_depth{rank=\"0\"}", "dovetail_depth{rank=\"7\"}");
  }

  @Test
  void aReloadedCollectorCanBeRegisteredAgain() {
    CollectorRegistry registry = new CollectorRegistry(true);
    registry.register(collector);
    registry.unregister(collector);
    StatisticsCollector reloaded = new StatisticsCollector().register(registry);
    reloaded.attach(first, 5, Labels.none());

    assertThat(registry.getSampleValue("dovetail_depth", new String[] {"rank"}, new String[] {"5"}))
        .isEqualTo(-2);
    reloaded.detach(first);
    assertThat(registry.metricFamilySamples().hasMoreElements()).isFalse();
  }

  @Test
  void theRecipeForTheNewerClientShowsWhatTheEndpointShows() throws Exception {
    PrometheusRegistry registry = new PrometheusRegistry();
    registry.register(new NativeCollector(collector));
    var text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());

    assertThat(samples(text.toString(UTF_8))).isEqualTo(endpointSamples());
    Promtool.accepts(text.toString(UTF_8));
  }

  @Test
  void theManualLinksToTheRecipeThatIsTested() throws IOException {
    String recipe = "bridges/prometheus/src/test/java/dev/dovetail/prometheus/NativeCollector.java";
    Path root = Needs.root();

    assertThat(root.resolve(recipe)).exists();
    assertThat(Files.readString(root.resolve("docs/monitoring.md")))
        .contains("(../" + recipe + ")");
  }

  private Map<String, Double> endpointSamples() throws IOException {
    try (var endpoint = PrometheusEndpoint.builder().start()) {
      endpoint.attach(first, 0, Labels.none());
      endpoint.attach(second, 1, Labels.of("pool", "b"));
      Map<String, Double> samples = samples(Http.get(endpoint.port(), "/metrics").text());
      assertThat(samples).hasSizeGreaterThanOrEqualTo(3 + 3 * 19);
      return samples;
    }
  }

  /** Writers differ in the order of labels and in how they spell a number. */
  private static Map<String, Double> samples(String text) {
    Map<String, Double> samples = new TreeMap<>();
    for (String line : text.lines().filter(each -> !each.startsWith("#")).toList()) {
      Map<String, String> labels = new TreeMap<>();
      for (Matcher label = LABEL.matcher(line); label.find(); ) {
        labels.put(label.group(1), label.group(2));
      }
      labels.computeIfPresent(
          "le", (key, le) -> Double.valueOf(le.replace("Inf", "Infinity")).toString());
      samples.put(
          line.substring(0, line.indexOf('{')) + labels,
          Double.valueOf(line.substring(line.lastIndexOf(' '))));
    }
    return samples;
  }
}
