package dev.dovetail.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.profile.internal.live.LiveReports;
import dev.dovetail.prometheus.internal.ExportedNames;
import dev.dovetail.stats.internal.Catalogue;
import dev.dovetail.stats.internal.PrometheusNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShippedFilesTest {
  @TempDir Path folder;

  @BeforeEach
  void copyFromTheClassPath() throws IOException {
    for (String name :
        List.of("prometheus.yml", "alerts.yml", "alerts-test.yml", "dashboard.json")) {
      try (InputStream in = PrometheusEndpoint.class.getResourceAsStream(name)) {
        Files.copy(in, folder.resolve(name));
      }
    }
  }

  @Test
  void promtoolAcceptsTheScrapeConfigurationAndItsRules() throws Exception {
    assertThat(Promtool.run("", "check", "config", folder.resolve("prometheus.yml").toString()))
        .contains("alerts.yml", "rules found");
  }

  @Test
  void everyAlertHasAUnitTestThatPasses() throws Exception {
    assertThat(matches("alertname: (\\w+)", "alerts-test.yml"))
        .hasSameElementsAs(matches("- alert: (\\w+)", "alerts.yml"));
    Promtool.run("", "test", "rules", folder.resolve("alerts-test.yml").toString());
  }

  @Test
  void rulesAndDashboardUseOnlyExportedNames() throws Exception {
    List<String> exported = new ArrayList<>();
    Catalogue.all().forEach(metric -> exported.addAll(PrometheusNames.claimed(metric)));
    exported.add(PrometheusNames.exposed(ExportedNames.STATISTICS_ID));
    exported.add(PrometheusNames.exposed(ExportedNames.RANK_RUNNING));
    LiveReports.HEAVIEST.values().forEach(metric -> exported.add(PrometheusNames.exposed(metric)));
    exported.addAll(
        List.of("dovetail_rank_state", "dovetail_job_failed", "dovetail_job")); // a monitor's

    assertThat(matches("(dovetail_\\w+)", "alerts.yml")).isNotEmpty().isSubsetOf(exported);
    assertThat(matches("(dovetail_\\w+)", "dashboard.json")).isNotEmpty().isSubsetOf(exported);
  }

  @Test
  void panelsSurviveAMissedScrapeAndKeepJobsApart() throws Exception {
    String tests =
        """
        tests:
          - interval: 30s
            input_series:
              - {series: 'dovetail_statistics_instances{job="a",rank="0"}', values: 1x19 stale}
              - {series: 'dovetail_peers_lost_total{job="a",rank="0"}', values: 0 1 stale}
              - {series: 'dovetail_gc_pause_seconds_sum{job="a",pod="p",rank="0"}', values: 0+15x20}
              - {series: 'dovetail_gc_pause_seconds_sum{job="b",pod="q",rank="0"}', values: 0+15x20}
            promql_expr_test:
              - {expr: '%s', eval_time: 10m, exp_samples: [{labels: '{}', value: 1}]}
              - {expr: '%s', eval_time: 10m, exp_samples: [{labels: '{}', value: 1}]}
              - expr: '%s'
                eval_time: 10m
                exp_samples:
                  - {labels: '{job="a",rank="0"}', value: 0.5}
                  - {labels: '{job="b",rank="0"}', value: 0.5}
        """
            .formatted(query("Ranks"), query("Peers lost"), query("Garbage collection"));

    Promtool.run("", "test", "rules", Files.writeString(folder.resolve("t.yml"), tests).toString());
    assertThat(matches("expr.*(dovetail_\\w+)\\{[^}]*}\\)", "dashboard.json"))
        .as("panels that read only the latest scrape")
        .isEmpty();
  }

  private String query(String title) throws IOException {
    for (JsonNode panel :
        new ObjectMapper().readTree(folder.resolve("dashboard.json").toFile()).get("panels")) {
      if (panel.get("title").asText().equals(title)) {
        return panel
            .at("/targets/0/expr")
            .asText()
            .replaceAll("\\$job|\\$rank", ".*")
            .replace("$__rate_interval", "2m")
            .replace("$__range", "30m");
      }
    }
    throw new AssertionError("no panel is called " + title);
  }

  private List<String> matches(String pattern, String file) throws IOException {
    String text = Files.readString(folder.resolve(file));
    return Pattern.compile(pattern).matcher(text).results().map(each -> each.group(1)).toList();
  }
}
