package dev.dovetail.monitor;

import static dev.dovetail.monitor.Watched.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dovetail.buffer.Reservation;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Work;
import dev.dovetail.json.RunDocument;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankListener;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.testing.Ports;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MonitorTest {
  private static final String SENT = "dovetail_shuffle_payload_send_bytes_sum";

  private final Monitor monitor = Monitor.builder().start();

  @AfterEach
  void close() {
    monitor.close();
  }

  @Test
  void aJobIsServedWhileItRunsAndAfterItHasEnded(@TempDir Path folder) throws Exception {
    Watched job = new Watched(monitor.address(), 3);
    try (job) {
      job.shuffle("rows", 1000);
      job.awaitState("running", 3);
      eventually(
          () ->
              assertThat(job.job().get("traffic_bytes").toString())
                  .isEqualTo("[[1000,1000,1000],[1000,1000,1000],[1000,1000,1000]]"));
      assertThat(job.job().get("stall").isNull()).isTrue();
      job.shuffle("rows", 500);
    }

    assertThat(job.sum("dovetail_rank_state.*state=\"ended")).isEqualTo(3);
    assertThat(job.sum(SENT)).isEqualTo(6 * 1500);
    assertThat(job.values("dovetail_rank_running")).containsExactly(0.0, 0.0, 0.0);
    RunReport saved =
        RunDocument.read(Files.writeString(folder.resolve("run.json"), job.text("/job")));
    assertThat(saved.error()).isEmpty();
    assertThat(saved.operation("rows").orElseThrow().calls()).isEqualTo(2);
    assertThat(job.text("/report"))
        .contains("3 ended", "Now: the job has ended", "shuffle \"rows\": 2 calls");
  }

  @ParameterizedTest(name = "{0} ranks")
  @ValueSource(ints = {3, 11})
  void aStallNamesTheEndOfTheChainWithItsStackAndEndsWithIt(int ranks) throws Exception {
    int last = ranks - 1;
    try (Watched job = new Watched(monitor.address(), ranks)) {
      Work<Chunk> message = job.engines.get(1).communicator().receive(last, 7);
      message.stage();
      List<Work<Void>> barriers =
          job.engines.stream()
              .filter(engine -> engine.rank() != 1 && engine.rank() != last)
              .map(engine -> engine.context().barrier("step"))
              .toList();

      eventually(
          () -> {
            JsonNode stall = job.job().get("stall");
            assertThat(stall.path("rank").asInt(-1)).isEqualTo(last);
            assertThat(stall.path("waits").toString())
                .contains("barrier \\\"step\\\"", "the receive of tag 7");
            assertThat(stall.path("threads").toString()).contains("aStallNamesTheEndOfTheChain");
          });
      assertThat(job.text("/report"))
          .contains(
              "rank 1 waits for rank " + last + " in the receive of tag 7",
              "Verdict up to the stall")
          .doesNotContain("diverged");

      message.cancel("enough");
      job.engines.get(1).context().barrier("step");
      job.engines.get(last).context().barrier("step");
      barriers.get(0).await();
      eventually(() -> assertThat(job.job().get("stall").isNull()).isTrue());
    }
  }

  @Test
  void ranksThatWaitForEachOtherAreToldApartByTheRarerOperation() throws Exception {
    try (Watched job = new Watched(monitor.address(), 3)) {
      job.engines.forEach(
          engine -> engine.context().barrier(engine.rank() == 2 ? "other" : "step"));

      eventually(
          () ->
              assertThat(job.job().path("now").asText())
                  .startsWith("rank 2 ")
                  .endsWith("the ranks wait for each other"));
    }
  }

  @Test
  void aRankThatWaitsForAListenerAsItClosesIsNotCalledStuck() throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    try (Watched job = new Watched(monitor.address(), 1)) {
      Engine engine = job.engines.get(0);
      engine.listen(
          new RankListener() {
            @Override
            public void queryEnded(RankReport report) {
              try {
                release.await();
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            }
          });
      engine.context().query("q").close();
      Thread closing = new Thread(engine::close);
      closing.start();
      while (closing.isAlive()) {
        assertThat(job.text("/report")).doesNotContain("stuck");
        closing.join(200);
      }
    } finally {
      release.countDown();
    }
  }

  @Test
  void aResetThatOneRankDoesNotJoinIsAStall() throws Exception {
    try (Watched job = new Watched(monitor.address(), 2)) {
      job.engines.get(0).resetAsync(job.engines.get(0).options());

      eventually(
          () ->
              assertThat(job.job().path("now").asText())
                  .matches("rank 1 .* has held up the reset .*"));
    }
  }

  @Test
  void aFailureNamesItsRankUntilAResetMendsIt() throws Exception {
    try (Watched job = new Watched(monitor.address(), 2)) {
      job.engines.get(1).abort(new IllegalStateException("no input"));

      eventually(
          () ->
              assertThat(job.values("dovetail_job_failed.*kind=\"aborted\",peer=\"1\""))
                  .containsExactly(1.0));
      assertThat(job.job().at("/error/text").asText()).endsWith("gave up: no input");

      job.engines.forEach(engine -> engine.resetAsync(engine.options()));
      job.awaitState("running", 2);
      assertThat(job.values("dovetail_job_failed")).isEmpty();
    }
  }

  @Test
  void aMonitorThatIsLateOrRestartedHasTheRightTotals() throws Exception {
    int port = Ports.free();
    try (Watched job = new Watched("http://127.0.0.1:" + port, 2)) {
      for (int time = 1; time <= 2; time++) {
        job.shuffle("rows", 100);
        double expected = 200.0 * time;
        try (Monitor next = Monitor.builder().port(port).start()) {
          eventually(() -> assertThat(job.sum(SENT)).isEqualTo(expected));
        }
      }
    }
  }

  @Test
  void aMonitorThatNeverAnswersFailsNothing() throws Exception {
    try (ServerSocket deaf = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Watched job = new Watched("127.0.0.1:" + deaf.getLocalPort(), 2)) {
      job.shuffle("rows", 100);

      assertThat(job.engines).allMatch(engine -> engine.failure().isEmpty());
    }
  }

  @Test
  void jobsOfOneIdStayApart() throws Exception {
    try (Watched first = new Watched(monitor.address(), 2)) {
      first.awaitState("running", 2);
      try (Watched second = new Watched(monitor.address(), 2)) {
        first.shuffle("a", 10);
        second.shuffle("b", 20);
      }

      eventually(() -> assertThat(first.sum(SENT + ".*dovetail_job=\"default\"")).isEqualTo(20));
      assertThat(first.sum(SENT + ".*dovetail_job=\"default-2\"")).isEqualTo(40);
      assertThat(first.job().get("job").asText()).as("the one that runs").isEqualTo("default");
      assertThat(first.text("/report?job=default-2")).contains("shuffle \"b\"");
      assertThat(first.text("/job?job=none"))
          .contains("no job is called \"none\"; there are [default, default-2]");
    }
  }

  @Test
  void onlyRanksThatProveTheTokenAreTaken() throws Exception {
    try (Monitor guarded = Monitor.builder().token("secret").start()) {
      new Watched(guarded.address(), 1).close();
      new Watched(guarded.address(), 2, options -> options.monitorToken("wrong")).close();
      Watched right = new Watched(guarded.address(), 3, options -> options.monitorToken("secret"));
      right.close();

      assertThat(right.values("dovetail_rank_running")).hasSize(3);
    }
    assertThatThrownBy(Monitor.builder().host("0.0.0.0")::start)
        .hasMessageContaining("needs a token");
    assertThatThrownBy(Monitor.builder().port(monitor.port())::start)
        .hasMessageContaining("is in use");
  }

  @Test
  void aLargeJobExportsTotalsAndTheHeaviestPairsAndStillHasAVerdict() throws Exception {
    Watched job = new Watched(monitor.address(), 33);
    try (job) {
      job.shuffle("rows", 100);
    }

    job.awaitState("ended", 33);
    assertThat(job.values("dovetail_peer_send_bytes_total")).hasSize(33).containsOnly(3200.0);
    assertThat(job.values("dovetail_heaviest_peer_send_bytes_total.*peer="))
        .hasSize(66)
        .containsOnly(100.0);
    assertThat(job.job().at("/traffic_bytes/32/5").asLong()).isEqualTo(100);
    assertThat(job.job().get("verdict").asText()).doesNotStartWith("none");
  }

  @Test
  void aLaunchersFailureIsShownAlsoIfTheRanksSawNone() throws Exception {
    Watched job = new Watched(monitor.address(), 2);
    job.close();

    monitor.fail("default", Failure.of(Failure.Kind.PEER_LOST, 1, "rank 1 exited with status 3"));

    assertThat(job.job().get("states").toString()).isEqualTo("[\"ended\",\"failed\"]");
    assertThat(job.job().at("/error/rank").asInt()).isEqualTo(1);
    assertThat(job.job().at("/error/kind").asText()).isEqualTo("aborted");
    assertThat(job.job().get("verdict").asText())
        .isEqualTo("the run failed: rank 1 exited with status 3");
  }

  @Test
  void aRankThatWaitsForMemoryIsTheEndOfTheChain() throws Exception {
    try (Watched job = new Watched(monitor.address(), 2);
        Reservation most = job.engines.get(1).bufferResource().reserve(2 << 20, Watched.PATIENCE)) {
      Thread blocked =
          new Thread(
              () ->
                  assertThatThrownBy(
                          () ->
                              job.engines
                                  .get(1)
                                  .bufferResource()
                                  .reserve(2 << 20, Watched.PATIENCE))
                      .isInstanceOf(InterruptedException.class));
      blocked.start();
      eventually(
          () ->
              assertThat(job.job().path("now").asText())
                  .matches("rank 1 .* it is waiting for memory.*"));

      job.engines.get(0).context().barrier("step");

      eventually(
          () ->
              assertThat(job.text("/report"))
                  .contains("rank 0 waits for rank 1 in barrier", "rank 1 waits for memory"));
      blocked.interrupt();
      blocked.join();
    }
  }

  @Test
  void workThatNobodyAwaitsIsNoStallWhileOtherWorkGoesOn() throws Exception {
    try (Watched job = new Watched(monitor.address(), 2)) {
      job.engines.get(0).context().barrier("end");
      job.engines.get(1).communicator().receive(0, 1);

      await()
          .during(Duration.ofSeconds(4))
          .atMost(Watched.PATIENCE)
          .until(
              () -> {
                job.shuffle("rows", 10);
                return job.text("/?have=0").contains("No rank is held up now");
              });
      eventually(
          () ->
              assertThat(job.job().path("now").asText())
                  .matches("rank 1 .* barrier .* it is between operations.*"));
    }
  }
}
