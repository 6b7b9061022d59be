package dev.dovetail.tests.integration.monitoring;

import static dev.dovetail.tests.integration.monitoring.ScrapedRank.CHUNKS_A_PAIR;
import static dev.dovetail.tests.integration.monitoring.ScrapedRank.CHUNK_BYTES;
import static dev.dovetail.tests.integration.monitoring.ScrapedRank.LOST;
import static dev.dovetail.tests.integration.monitoring.ScrapedRank.RANKS;
import static dev.dovetail.tests.integration.monitoring.ScrapedRank.ROUNDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.testing.Needs;
import dev.dovetail.tests.integration.Command;
import dev.dovetail.tests.integration.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrometheusServerTest {
  private static final long NETWORK_BYTES_A_ROUND =
      (long) RANKS * (RANKS - 1) * CHUNKS_A_PAIR * CHUNK_BYTES;

  @TempDir Path folder;
  private final List<Running> ranks = new ArrayList<>();

  @AfterEach
  void endRanks() throws IOException {
    for (Running rank : ranks) {
      rank.close();
    }
  }

  @Test
  void prometheusFollowsFourProcessesThroughResetsAndALostRank() throws Exception {
    Needs.program("prometheus");
    int port = startRanks();
    try (Prometheus prometheus = new Prometheus(folder, port)) {
      prometheus.awaitValue("count(dovetail_statistics_instances == 1)", RANKS);
      for (int done = 1; done <= ROUNDS; done++) {
        Files.createFile(folder.resolve("round-" + (done - 1)));
        prometheus.awaitValue("count(dovetail_engine_resets_total == " + done + ")", RANKS);
        for (String total :
            List.of(
                "sum(dovetail_shuffle_payload_send_bytes_sum)",
                "sum(dovetail_shuffle_payload_recv_bytes_sum)")) {
          prometheus.awaitValue(total, done * NETWORK_BYTES_A_ROUND);
        }
      }
      requireDataInEveryPanel(prometheus);
      assertThat(prometheus.values("ALERTS{alertstate='firing'}")).isEmpty();

      ranks.get(LOST).process().destroyForcibly();
      prometheus.awaitValue(firing("DovetailOperationsFailed"), RANKS - 1);
      prometheus.awaitValue("sgn(" + firing("DovetailPeerLost") + ")", 1);
      assertThat(
              new ObjectMapper().readTree(Loopback.get(port, "/flight")).at("/ranks/0/error/rank"))
          .hasToString("" + LOST);

      assertThat(prometheus.ruleHealth()).isNotEmpty().containsOnly("ok");
      assertThat(prometheus.values("max_over_time(dovetail_statistics_instances[1h])"))
          .hasSize(RANKS)
          .containsOnly("1");
      requireThatNoCounterFell(prometheus);
      requireThatPromtoolAccepts(Loopback.get(port, "/metrics"));
    }
  }

  private int startRanks() throws Exception {
    for (int rank = 0; rank < RANKS; rank++) {
      ranks.add(
          Command.of(folder, Command.javaWords(ScrapedRank.class))
              .with("DOVETAIL_RANK", rank)
              .with("DOVETAIL_RANKS", RANKS)
              .with("DOVETAIL_RENDEZVOUS", folder.resolve("rendezvous"))
              .with("DOVETAIL_MEMORY_LIMIT", "8MiB")
              .with("DOVETAIL_SPILL_DIR", folder)
              .start());
    }
    Running first = ranks.get(0);
    first.awaitThat("rank 0 prints its port", () -> first.stdout().endsWith("\n"));
    return Integer.parseInt(first.stdout().strip());
  }

  private static void requireDataInEveryPanel(Prometheus prometheus) throws IOException {
    List<String> queries =
        new ObjectMapper().readTree(Prometheus.shipped("dashboard.json")).findValuesAsText("expr");
    assertThat(queries).isNotEmpty();
    for (String template : queries) {
      String query =
          template
              .replace("$job", "dovetail")
              .replace("$rank", ".*")
              .replace("$__rate_interval", "10m")
              .replace("$__range", "10m");
      await()
          .atMost(Running.PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(prometheus.values(query))
                      .as(query)
                      .anyMatch(value -> !value.equals("NaN")));
    }
  }

  private static void requireThatNoCounterFell(Prometheus prometheus) throws IOException {
    List<String> counters =
        prometheus.metricNames().stream()
            .filter(name -> name.matches("dovetail_.*_(total|count|sum|bucket)"))
            .toList();
    assertThat(counters).contains("dovetail_shuffle_payload_send_bytes_bucket");
    for (String counter : counters) {
      assertThat(prometheus.values("sum(resets(" + counter + "[1h]))"))
          .as(counter)
          .containsExactly("0");
    }
  }

  private void requireThatPromtoolAccepts(String metrics) throws Exception {
    Files.writeString(folder.resolve("metrics"), metrics);
    var ended =
        Command.of(folder, "sh", "-c", "\"$0\" check metrics <metrics", Needs.program("promtool"))
            .run();
    assertThat(ended.status()).as(ended.stdout() + ended.stderr()).isZero();
  }

  private static String firing(String alert) {
    return "count(ALERTS{alertname='" + alert + "',alertstate='firing'})";
  }
}
