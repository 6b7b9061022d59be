package dev.dovetail.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.stats.internal.Catalogue;
import dev.dovetail.stats.internal.PrometheusNames;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class CatalogueTest {
  private static List<Metric> catalogue() throws IllegalAccessException {
    List<Metric> metrics = new ArrayList<>();
    for (Field field : Catalogue.class.getFields()) {
      if (field.get(null) instanceof Metric metric) {
        assertThat(field.getName())
            .isEqualTo(metric.name().toUpperCase(Locale.ROOT).replace('-', '_'));
        metrics.add(metric);
      }
    }
    return metrics;
  }

  @Test
  void theManualHasOneTrueRowForEachBuiltInStatistic() throws Exception {
    Path manual = Path.of(System.getProperty("dovetail.root", ".."), "docs", "metrics.md");
    List<String> documented = new ArrayList<>();
    for (String line : Files.readAllLines(manual)) {
      String[] cells = line.replace("`", "").split("\\s*\\|\\s*", -1);
      if (cells.length == 7 && cells[2].startsWith("dovetail_")) {
        documented.add(String.join(" | ", cells[1], cells[2], cells[3], cells[5]));
      }
    }
    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(catalogue().stream().map(CatalogueTest::row).toList());
  }

  private static String row(Metric metric) {
    String kind = metric.kind().name().toLowerCase(Locale.ROOT);
    String type = metric.kind() == Kind.DISTRIBUTION ? "histogram" : kind;
    return String.join(" | ", metric.name(), PrometheusNames.exposed(metric), type, metric.help());
  }

  @Test
  void theCatalogueHasAConstantForEachDefinition() throws Exception {
    assertThat(catalogue())
        .containsExactlyInAnyOrderElementsOf(Catalogue.all())
        .allMatch(Metric::isBuiltIn);
  }

  @Test
  void allBuiltInStatisticsFitInOneStatistics() throws Exception {
    Statistics stats = Statistics.create();
    List<Metric> metrics = catalogue();
    metrics.forEach(metric -> RegistrationTest.register(stats, metric));
    assertThat(stats.snapshot().names()).hasSameSizeAs(metrics);
  }

  @Test
  void exportedNamesHaveTheirBaseUnitAndSuffixOnce() {
    assertThat(
            List.of(
                Metric.distribution("a-b", Unit.BYTES, ""),
                Metric.timer("a.B", ""),
                Metric.counter("copied-bytes", Unit.BYTES, ""),
                Metric.counter("rows-total", Unit.COUNT, "")))
        .map(PrometheusNames::exposed)
        .containsExactly(
            "dovetail_a_b_bytes",
            "dovetail_a_b_seconds",
            "dovetail_copied_bytes_total",
            "dovetail_rows_total");
  }
}
