package dev.dovetail.tests.integration.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.prometheus.PrometheusEndpoint;
import dev.dovetail.prometheus.Pushgateway;
import dev.dovetail.stats.Statistics;
import dev.dovetail.testing.Needs;
import dev.dovetail.testing.Ports;
import dev.dovetail.tests.integration.Command;
import dev.dovetail.tests.integration.Running;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real Prometheus makes of a job's end, with the rules' minutes cut to seconds. */
class EndedJobTest {
  private static final String VANISHED = "ALERTS{alertname='DovetailRankVanished'}";
  private static final String FAILED = "count(ALERTS{alertname='DovetailOperationsFailed'})";

  @TempDir Path folder;

  @BeforeEach
  void requirePrometheus() {
    Needs.program("prometheus");
  }

  @Test
  void aJobThatIsKilledAlerts() throws Exception {
    try (Running first = rank(0);
        Running second = rank(1);
        Prometheus prometheus = watch(first)) {
      prometheus.awaitValue("sum(dovetail_rank_running)", 2);

      first.process().destroyForcibly();
      second.process().destroyForcibly();

      prometheus.awaitValue("count(" + VANISHED.replace("}", ",alertstate='firing'})"), 2);
    }
  }

  @Test
  void aJobThatEndsCleanlyDoesNot() throws Exception {
    try (Running first = rank(0);
        Running second = rank(1);
        Prometheus prometheus = watch(first)) {
      prometheus.awaitValue("sum(dovetail_rank_running)", 2);

      Files.createFile(folder.resolve("end"));

      assertThat(List.of(first.awaitExit(), second.awaitExit())).containsOnly(0);
      prometheus.awaitValue("max(max_over_time(up[5s])) or vector(0)", 0);
      assertThat(prometheus.values("last_over_time(dovetail_rank_running[1h])"))
          .containsExactly("0", "0");
      assertThat(prometheus.values("count_over_time(ALERTS{alertstate='firing'}[1h])")).isEmpty();
      assertThat(prometheus.values(VANISHED)).isEmpty();
    }
  }

  @Test
  void eachFailedJobThatPushesTheSameValuesAlerts() throws Exception {
    int port = Ports.free();
    String address = "127.0.0.1:" + port;
    String scrapeGateway =
        """
        rule_files: [alerts.yml]
        global: {scrape_interval: 5s, evaluation_interval: 5s}
        scrape_configs:
          - {job_name: pushgateway, honor_labels: true, static_configs: [{targets: ['%s']}]}
        """
            .formatted(address);
    try (Running gateway =
            Command.of(
                    folder,
                    Needs.program("prometheus-pushgateway"),
                    "--web.listen-address=" + address,
                    "--persistence.file=")
                .start();
        Prometheus prometheus =
            new Prometheus(
                folder,
                port,
                text ->
                    text.contains("scrape_configs")
                        ? scrapeGateway
                        : text.replace("5m]", "8s]").replace("offset 5m", "offset 8s"))) {
      prometheus.awaitValue("up", 1);
      for (int job = 0; job < 2; job++) {
        assertThat(failAndPush(Pushgateway.to(URI.create("http://" + address), "nightly")))
            .as(gateway.stderr())
            .isTrue();
        prometheus.awaitValue("sgn(" + FAILED + ")", 1);
        prometheus.awaitValue(FAILED + " or vector(0)", 0);
      }
      assertThat(prometheus.values("dovetail_statistics_id and push_time_seconds")).hasSize(1);
      assertThat(prometheus.values("sum(changes(dovetail_operations_total{outcome='failed'}[1h]))"))
          .containsExactly("0");
    }
  }

  private static boolean failAndPush(Pushgateway gateway) throws Exception {
    List<Engine> engines = Engine.startLocal(2, Options.builder().memoryLimit(16 << 20).build());
    Engine engine = engines.get(0);
    try {
      var barrier = engine.context().barrier("never");
      await()
          .atMost(Running.PATIENCE)
          .until(() -> engine.statistics().lifetime().get("operations-active").sum() == 1);
      engine.abort(new IllegalStateException("the job fails"));
      assertThatThrownBy(barrier::await).isInstanceOf(DovetailException.class);
    } finally {
      engines.forEach(Engine::close);
    }
    return gateway.push(engine);
  }

  private Running rank(int rank) throws Exception {
    return Command.of(folder, Command.javaWords(IdleRank.class))
        .with("DOVETAIL_RANK", rank)
        .with("DOVETAIL_RANKS", 2)
        .with("DOVETAIL_RENDEZVOUS", folder.resolve("rendezvous"))
        .start();
  }

  private Prometheus watch(Running first) throws Exception {
    first.awaitThat("rank 0 prints its port", () -> first.stdout().endsWith("\n"));
    int port = Integer.parseInt(first.stdout().strip());
    return new Prometheus(folder, port, text -> text.replace("for: 2m", "for: 3s"));
  }

  static final class IdleRank {
    private IdleRank() {}

    public static void main(String[] arguments) throws Exception {
      try (Engine engine =
              Engine.builder().fromEnvironment().statistics(Statistics.create()).start();
          var metrics = PrometheusEndpoint.serve(engine, 0)) {
        System.out.println(metrics.port());
        await().atMost(Running.PATIENCE).until(() -> Files.exists(Path.of("end")));
      }
    }
  }
}
