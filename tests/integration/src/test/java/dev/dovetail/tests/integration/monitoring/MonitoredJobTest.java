package dev.dovetail.tests.integration.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Reduction;
import dev.dovetail.stats.Statistics;
import dev.dovetail.testing.Needs;
import dev.dovetail.testing.Ports;
import dev.dovetail.tests.integration.Command;
import dev.dovetail.tests.integration.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command's monitor, with rank processes and a real Prometheus. */
class MonitoredJobTest {
  private static final String FIRING = "ALERTS{alertstate='firing',%s}";

  @TempDir Path folder;
  private int port;

  @BeforeEach
  void choosePort() throws IOException {
    port = Ports.free(2);
  }

  private Prometheus scrapeMonitor() throws IOException {
    Needs.program("prometheus");
    String configuration =
        """
        rule_files: [alerts.yml]
        global: {scrape_interval: 2s, evaluation_interval: 1s}
        scrape_configs: [{job_name: dovetail, static_configs: [{targets: ['127.0.0.1:%d']}]}]
        """
            .formatted(port);
    return new Prometheus(
        folder, port, text -> text.contains("scrape_configs") ? configuration : text);
  }

  private Running run() throws IOException {
    return Command.dovetail(
            folder,
            "run",
            "-n",
            3,
            "--monitor-port",
            port,
            "--",
            Command.javaWords(SteppingRank.class))
        .with("DOVETAIL_PEER_TIMEOUT", "5s")
        .start();
  }

  @ParameterizedTest(name = "{0} rank {1}")
  @CsvSource({"KILL, 0", "STOP, 0", "TERM, 2"})
  void aRankThatIsKilledOrFrozenIsNamedAlthoughTheMonitorEndsWithTheJob(String signal, int rank)
      throws Exception {
    try (Prometheus prometheus = scrapeMonitor();
        Running job = run()) {
      prometheus.awaitValue("sum(dovetail_rank_state{state='running'})", 3);

      Running.signal(job.rankProcesses().get(rank), signal);

      assertThat(job.awaitExit()).isEqualTo(1);
      prometheus.awaitValue(
          FIRING.formatted("alertname='DovetailRankLost',rank='" + rank + "'"), 1);
      prometheus.awaitValue(
          "count(" + FIRING.formatted("alertname='DovetailPeerLost',peer='" + rank + "'") + ")", 2);
      assertThat(prometheus.values(FIRING.formatted("alertname='DovetailRankLost'"))).hasSize(1);
      assertThat(prometheus.values(FIRING.formatted("peer!='',peer!='" + rank + "'"))).isEmpty();
    }
  }

  @Test
  void aCleanEndFiresNothing() throws Exception {
    try (Prometheus prometheus = scrapeMonitor();
        Running job = run()) {
      prometheus.awaitValue("sum(dovetail_rank_state{state='running'})", 3);

      Files.createFile(folder.resolve("end"));

      assertThat(job.awaitExit()).isZero();
      prometheus.awaitValue("max_over_time(up[5s])", 0);
      prometheus.awaitValue("sum(last_over_time(dovetail_rank_state{state='ended'}[1h]))", 3);
      assertThat(prometheus.values("count_over_time(ALERTS[1h])")).isEmpty();
    }
  }

  @Test
  void aSurvivorsOwnEndpointOutlivesAFailureUntilItsAlertNamesTheLostRank() throws Exception {
    Needs.program("prometheus");
    try (Prometheus prometheus =
            new Prometheus(
                folder, port, text -> text.replace("scrape_interval: 5s", "scrape_interval: 8s"));
        Running job =
            Command.dovetail(
                    folder,
                    "exchange",
                    "--size",
                    100,
                    "--calls",
                    100_000,
                    "--delay",
                    "0=50ms",
                    "--metrics-port",
                    port)
                .start()) {
      prometheus.awaitValue("sum(dovetail_rank_running)", 2);

      Running.signal(job.rankProcesses().get(0), "KILL");

      prometheus.awaitValue(FIRING.formatted("alertname='DovetailPeerLost',rank='1',peer='0'"), 1);
    }
  }

  @Test
  void aMonitorOnItsOwnServesALaunchedJobAndReportSavesIt() throws Exception {
    String address = "http://127.0.0.1:" + port;
    try (Running monitor =
        Command.dovetail(folder, "monitor", "--port", port)
            .with("DOVETAIL_TOKEN", "secret")
            .start()) {
      monitor.awaitThat("it serves", () -> monitor.stderr().contains(address));
      Command.Ended refused =
          Command.dovetail(folder, "exchange").with("DOVETAIL_MONITOR", address).run();
      Command.dovetail(folder, "exchange", "--ranks", 3, "--calls", 4, "--delay", "2=400ms")
          .with("DOVETAIL_MONITOR", address)
          .with("DOVETAIL_TOKEN", "secret")
          .run();

      Command.Ended live = Command.dovetail(folder, "report", address, "--json", "run.json").run();

      assertThat(refused.status()).isZero();
      assertThat(refused.stderr()).contains("the rank's token is not the monitor's");
      assertThat(live.stdout())
          .contains("3 ranks: 3 ended", "Verdict: rank 2 was slow")
          .doesNotContain("Other jobs");
      assertThat(Command.dovetail(folder, "report", "run.json").run().stdout())
          .contains("Verdict: rank 2 was slow");
    }
    Command.Ended gone = Command.dovetail(folder, "report", address).run();
    assertThat(gone.status()).isEqualTo(2);
    assertThat(gone.stderr()).contains("cannot read a monitor at " + address);
  }

  static final class SteppingRank {
    private SteppingRank() {}

    public static void main(String[] arguments) throws Exception {
      try (Engine engine =
          Engine.builder().fromEnvironment().statistics(Statistics.create()).start()) {
        while (engine
                .context()
                .allReduce("end", new long[] {Files.exists(Path.of("end")) ? 1 : 0}, Reduction.MAX)
                .await()[0]
            == 0) {
          Thread.sleep(20);
        }
      }
    }
  }
}
