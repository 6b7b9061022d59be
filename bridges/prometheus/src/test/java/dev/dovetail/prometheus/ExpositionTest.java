package dev.dovetail.prometheus;

import static dev.dovetail.prometheus.Http.scrape;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExpositionTest {
  private static final Metric SENT = Metric.counter("sent", Unit.BYTES, "Bytes sent.");

  private final Statistics statistics = Statistics.create(100);
  private final PrometheusEndpoint endpoint = PrometheusEndpoint.builder().start();

  @BeforeEach
  void attach() {
    endpoint.attach(statistics, 3, Labels.none());
  }

  @AfterEach
  void closeEndpoint() {
    endpoint.close();
  }

  @Test
  void eachFormatHasHelpTypeAndBaseUnits() throws IOException {
    statistics.counter(SENT).add(5);
    statistics.gauge("lag", Unit.NANOSECONDS).set(-1_500_000);

    assertThat(Http.get(endpoint.port(), "/metrics").text())
        .isEqualTo(
            """
            # HELP dovetail_lag_seconds lag
            # TYPE dovetail_lag_seconds gauge
            dovetail_lag_seconds{rank="3",} -0.0015
            # HELP dovetail_sent_bytes_total Bytes sent.
            # TYPE dovetail_sent_bytes_total counter
            dovetail_sent_bytes_total{rank="3",} 5.0
            """);
    assertThat(Http.get(endpoint.port(), "/metrics", Http.OPEN_METRICS).text())
        .isEqualTo(
            """
            # TYPE dovetail_lag_seconds gauge
            # UNIT dovetail_lag_seconds seconds
            # HELP dovetail_lag_seconds lag
            dovetail_lag_seconds{rank="3"} -0.0015
            # TYPE dovetail_sent_bytes counter
            # UNIT dovetail_sent_bytes bytes
            # HELP dovetail_sent_bytes Bytes sent.
            dovetail_sent_bytes_total{rank="3"} 5.0
            # EOF
            """);
  }

  @Test
  void theClientsPreferencesChooseFormatAndCompression() throws IOException {
    statistics.record("chunk", Unit.BYTES, 1);
    int port = endpoint.port();
    String prometheus = "Accept: application/openmetrics-text;version=1.0.0,text/plain;q=0.5";
    String textFirst = "Accept: application/openmetrics-text;q=0.2, text/plain;q=0.9";

    assertThat(Http.get(port, "/metrics", prometheus).head).contains("openmetrics-text");
    assertThat(Http.get(port, "/metrics", textFirst).head).contains("text/plain; version=0.0.4");
    assertThat(Http.get(port, "/metrics", "Accept-Encoding: gzip;q=0").head).doesNotContain("gzip");
    Http packed = Http.get(port, "/metrics", "accept-encoding: br, GZIP");
    assertThat(packed.head).contains("Content-encoding: gzip", "length: " + packed.body.length);
    assertThat(new GZIPInputStream(new ByteArrayInputStream(packed.body)).readAllBytes())
        .isEqualTo(Http.get(port, "/metrics").body);
  }

  @Test
  void bucketsAreInclusiveAndTheSameFromTheStart() throws IOException {
    statistics.distribution("chunk", Unit.BYTES);
    statistics.timer("query");
    List<String> empty = scrape(endpoint);
    for (long size : new long[] {0, 1024, 1025, 1L << 50}) {
      statistics.record("chunk", Unit.BYTES, size);
    }
    statistics.timer("query").record(1024);

    List<String> filled = scrape(endpoint);
    assertThat(seriesOf(filled)).isEqualTo(seriesOf(empty)).hasSize(2 * 19);
    assertThat(filled)
        .contains(
            "dovetail_chunk_bytes_bucket{rank=\"3\",le=\"256\",} 1.0",
            "dovetail_chunk_bytes_bucket{rank=\"3\",le=\"1024\",} 2.0",
            "dovetail_chunk_bytes_bucket{rank=\"3\",le=\"4096\",} 3.0",
            "dovetail_chunk_bytes_bucket{rank=\"3\",le=\"68719476736\",} 3.0",
            "dovetail_chunk_bytes_bucket{rank=\"3\",le=\"+Inf\",} 4.0",
            "dovetail_chunk_bytes_count{rank=\"3\",} 4.0",
            "dovetail_chunk_bytes_sum{rank=\"3\",} " + (double) ((1L << 50) + 2049),
            "dovetail_query_seconds_bucket{rank=\"3\",le=\"0.000001024\",} 1.0");
  }

  @Test
  void boundsAreSpelledAlikeInBothFormats() throws IOException {
    statistics.distribution("chunk", Unit.BYTES);
    statistics.distribution("rows", Unit.COUNT);
    statistics.timer("query");

    List<String> text = bounds(Http.get(endpoint.port(), "/metrics"));
    assertThat(text)
        .hasSize(3 * 17)
        .contains("1", "68719476736", "0.000001024", "1099.511627776", "+Inf");
    assertThat(bounds(Http.get(endpoint.port(), "/metrics", Http.OPEN_METRICS))).isEqualTo(text);
  }

  @Test
  void sumsAreExactInADoubleAndDoNotWrapPastALong() throws IOException {
    statistics.add("odd", Unit.BYTES, (1L << 53) - 1);
    statistics.gauge("low", Unit.COUNT).set(Long.MIN_VALUE);
    for (int i = 0; i < 3; i++) {
      statistics.record("huge", Unit.BYTES, Long.MAX_VALUE);
      statistics.add("ages", Unit.NANOSECONDS, Long.MAX_VALUE);
    }

    assertThat(scrape(endpoint))
        .contains(
            "dovetail_odd_bytes_total{rank=\"3\",} 9.007199254740991E15",
            "dovetail_low{rank=\"3\",} -9.223372036854776E18",
            "dovetail_huge_bytes_sum{rank=\"3\",} 2.7670116110564327E19",
            "dovetail_ages_seconds_total{rank=\"3\",} 2.7670116110564327E10");
  }

  @Test
  void scrapesShowLifetimeValuesAndLeaveTheWindowAlone() throws IOException {
    statistics.counter(SENT).add(5);
    statistics.clear();
    statistics.counter(SENT).add(2);
    statistics.disable();

    assertThat(scrape(endpoint)).contains("dovetail_sent_bytes_total{rank=\"3\",} 7.0");
    assertThat(statistics.snapshot().get("sent").sum()).isEqualTo(2);
  }

  @Test
  void quotesBackslashesNewlinesAndAnyScriptSurvive(@TempDir Path folder) throws Exception {
    String awkward = "a\"b\\n\n}é日本語🙂";
    statistics.counter(Metric.counter("q", Unit.COUNT, awkward), Labels.of("v", awkward)).add(1);
    statistics.timer(Metric.timer("no help", "")).record(7);

    String text = Http.get(endpoint.port(), "/metrics").text();
    assertThat(text.lines())
        .contains(
            "# HELP dovetail_q_total a\"b\\\\n\\n}é日本語🙂",
            "dovetail_q_total{rank=\"3\",v=\"a\\\"b\\\\n\\n}é日本語🙂\",} 1.0");
    Promtool.accepts(text);

    // Importing is promtool's way to its OpenMetrics parser, and needs a time on each sample.
    String open = Http.get(endpoint.port(), "/metrics", Http.OPEN_METRICS).text();
    assertThat(open).contains("# HELP dovetail_q a\\\"b\\\\n\\n}é日本語🙂\n");
    Path file = folder.resolve("scrape");
    Files.writeString(file, open.replaceAll("(?m)^dovetail.*$", "$0 1700000000"));
    Path data = Files.createDirectories(folder.resolve("data/wal")).getParent();
    Promtool.run("", "tsdb", "create-blocks-from", "openmetrics", file.toString(), data.toString());
    assertThat(Promtool.run("", "tsdb", "dump", data.toString()))
        .contains("v=\"a\\\"b\\\\n\\n}é日本語🙂\"} 1 ");
  }

  @Test
  void aLabelThatGrowsWithQueriesStopsAtTheCapAndTheTotalStaysExact() throws IOException {
    for (int query = 0; query < 1000; query++) {
      statistics.counter(SENT, Labels.of("query", "q" + query)).add(1);
    }

    assertThat(scrape(endpoint))
        .filteredOn(line -> line.startsWith("dovetail_sent_bytes_total"))
        .hasSize(101)
        .contains("dovetail_sent_bytes_total{rank=\"3\",overflow=\"true\",} 900.0");
  }

  @Test
  void ranksShareEachFamilysHeader() throws Exception {
    Statistics other = Statistics.create();
    endpoint.attach(other, 0, Labels.none());
    statistics.counter(SENT).add(3);
    other.counter(SENT).add(1);
    statistics.add("only-here", Unit.COUNT, 2);

    assertThat(scrape(endpoint))
        .containsExactly(
            "# HELP dovetail_sent_bytes_total Bytes sent.",
            "# TYPE dovetail_sent_bytes_total counter",
            "dovetail_sent_bytes_total{rank=\"0\",} 1.0",
            "dovetail_sent_bytes_total{rank=\"3\",} 3.0",
            "# HELP dovetail_only_here_total only-here",
            "# TYPE dovetail_only_here_total counter",
            "dovetail_only_here_total{rank=\"3\",} 2.0");
    endpoint.detach(statistics);
    assertThat(scrape(endpoint)).hasSize(3).last().asString().contains("rank=\"0\"");
  }

  @Test
  void ranksThatDisagreeAboutANameCostOneWarningAndNotTheScrape() throws Exception {
    Statistics other = Statistics.create();
    endpoint.attach(other, 4, Labels.none());
    statistics.add("rows", Unit.COUNT, 1);
    other.gauge("rows", Unit.COUNT).set(2);
    statistics.add("x-y", Unit.COUNT, 3);
    other.add("x_y", Unit.COUNT, 4);

    try (Warnings warnings = new Warnings()) {
      Promtool.accepts(Http.get(endpoint.port(), "/metrics").text());
      assertThat(seriesOf(scrape(endpoint)))
          .containsExactlyInAnyOrder(
              "dovetail_x_y_total{rank=\"3\",}", "dovetail_rows_total{rank=\"3\",}");
      assertThat(warnings.messages).hasSize(2).allMatch(text -> text.contains("not exported"));
    }
  }

  @Test
  void theSameRankTwiceNeedsALabelAndTheSameStatisticsMoves() throws IOException {
    Statistics other = Statistics.create();
    statistics.counter(SENT).add(3);
    other.counter(SENT).add(1);

    assertThatThrownBy(() -> endpoint.attach(other, 3, Labels.none()))
        .hasMessageContaining("rank 3 is already exported");
    endpoint.attach(other, 3, Labels.of("pool", "b"));
    endpoint.attach(statistics, 1, Labels.none());

    assertThat(seriesOf(scrape(endpoint)))
        .containsExactly(
            "dovetail_sent_bytes_total{rank=\"1\",}",
            "dovetail_sent_bytes_total{rank=\"3\",pool=\"b\",}");
  }

  @Test
  void aSeriesLabelGivesWayToAConstantOneAndKeepsItsValue() throws IOException {
    statistics.counter(SENT, Labels.of("site", "own", "exported_site", "older")).add(1);
    try (var labelled = PrometheusEndpoint.builder().label("site", "x").start()) {
      labelled.attach(statistics, 0, Labels.none());

      assertThat(scrape(labelled))
          .contains(
              "dovetail_sent_bytes_total{rank=\"0\",site=\"x\","
                  + "exported_exported_site=\"older\",exported_site=\"own\",} 1.0");
    }
  }

  private static List<String> bounds(Http scrape) {
    return Pattern.compile("le=\"(.*?)\"")
        .matcher(scrape.text())
        .results()
        .map(le -> le.group(1))
        .toList();
  }

  private static List<String> seriesOf(List<String> lines) {
    return lines.stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.substring(0, line.lastIndexOf(' ')))
        .toList();
  }
}
