package dev.dovetail.engine;

import static dev.dovetail.engine.Job.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.profile.Finding;
import dev.dovetail.profile.RunReport;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CollectivesTest {
  @Test
  void eachCollectiveGivesItsResultAndHasItsOwnStatistics() throws Exception {
    try (Job job = new Job(3, options -> options.memoryLimit(2 << 20))) {
      job.run(
          engine -> {
            Context context = engine.context();
            int rank = engine.rank();
            // Far above both the largest chunk and the budget.
            Work<List<byte[]>> gathered = context.allGather("g", Job.bytes(rank, rank * 1_500_000));
            Work<byte[]> told = context.broadcast("b", 1, Job.bytes(rank, 100));
            Work<long[]> sums = context.allReduce("r", new long[] {rank, 10}, Reduction.SUM);
            Work<long[]> least = context.allReduce("r", new long[] {5 - rank}, Reduction.MIN);
            Work<double[]> most = context.allReduce("r", new double[] {rank / 2.0}, Reduction.MAX);

            assertThat(gathered.await())
                .containsExactly(new byte[0], Job.bytes(1, 1_500_000), Job.bytes(2, 3_000_000));
            assertThat(told.await()).isEqualTo(Job.bytes(1, 100));
            assertThat(sums.await()).containsExactly(3, 30);
            assertThat(least.await()).containsExactly(3);
            assertThat(most.await()).containsExactly(1.0);

            List<Snapshot> windows = context.gatherStatistics(false).await();
            assertThat(windows.get(2).get("allgather-payload-send").sum()).isEqualTo(6_000_000);
            assertThat(windows.get(0).get("allgather-payload-recv").sum()).isEqualTo(4_500_000);
            assertThat(windows.get(1).get("broadcast-payload-send").sum()).isEqualTo(200);
            assertThat(windows.get(0).get("allreduce-payload-recv").sum()).isEqualTo(64);
            assertThat(windows.get(0).get("shuffle-payload-send").count()).isZero();
            assertThat(windows.get(0).get("operations").sum()).isEqualTo(5);
            assertThat(Job.outstanding(engine)).isZero();
          });
    }
  }

  @Test
  void aTimeoutNamesEveryMissingRankAndHarmsNothing() throws Exception {
    try (Job job = new Job(4)) {
      Work<Void> first = job.rank(0).context().barrier("step");
      job.rank(2).context().barrier("step");
      await()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> first.await(Duration.ofMillis(20)))
                      .isInstanceOf(TimeoutException.class)
                      .hasMessageContaining("barrier \"step\"")
                      .hasMessageContaining("ranks 1, 3 have not started it"));

      Thread.currentThread().interrupt();
      assertThatThrownBy(first::await).isInstanceOf(InterruptedException.class);

      job.rank(1).context().barrier("step");
      job.rank(3).context().barrier("step");
      first.await(PATIENCE);
      assertThat(first.isDone()).isTrue();
    }
  }

  @Test
  void aSparseExchangeDoesNotWaitForRanksThatItDoesNotList() throws Exception {
    try (Job job = new Job(3);
        Shuffler from = job.rank(0).context().sparseAllToAll("halo", Set.of(), Set.of(1));
        Shuffler to = job.rank(1).context().sparseAllToAll("halo", Set.of(0), Set.of())) {
      from.insert(1, Job.chunk(job.rank(0), 5, 300));
      assertThatThrownBy(() -> from.insert(2, Job.chunk(job.rank(0), 5, 1)))
          .hasMessageContaining("not a destination");
      to.finish();
      from.finish().await(PATIENCE);
      to.finish().await(PATIENCE);
      List<Integer> seeds = new ArrayList<>();
      to.extract(1, chunk -> seeds.add(Job.seedOf(chunk)));
      assertThat(seeds).containsExactly(5);
      assertThat(job.rank(1).statistics().snapshot().get("sparse-payload-recv").sum())
          .isEqualTo(300);
    }
  }

  @Test
  void messagesMeetTheirReceivesByTagAndInOrderEvenAfterSpilling() throws Exception {
    try (Job job = new Job(2, options -> options.memoryLimit(2 << 20))) {
      Communicator sender = job.rank(0).communicator();
      Communicator receiver = job.rank(1).communicator();
      Work<Chunk> early = receiver.receive(0, -7);
      Work<Chunk> withdrawn = receiver.receive(0, 1);
      withdrawn.cancel("not needed");
      assertThatThrownBy(withdrawn::await).hasMessageContaining("not needed");
      for (int i = 0; i < 60; i++) {
        sender.send(1, i % 2, Job.chunk(job.rank(0), i, 100_000)).await(PATIENCE);
      }
      assertThatThrownBy(() -> early.await(Duration.ofMillis(10)))
          .hasMessageContaining("has not sent it");
      sender.send(1, -7, Job.chunk(job.rank(0), 99, 0));
      try (Chunk chunk = early.await()) {
        assertThat(Job.seedOf(chunk)).isEqualTo(99);
        assertThat(chunk.source()).isZero();
      }
      for (int i = 0; i < 60; i++) {
        try (Chunk chunk = receiver.receive(0, 1 - i / 30).await()) {
          assertThat(Job.seedOf(chunk)).isEqualTo(2 * (i % 30) + 1 - i / 30);
        }
      }
      assertThat(job.rank(1).bufferResource().usage().spilledBytes()).isPositive();
      assertThat(Job.outstanding(job.rank(1))).isZero();
    }
  }

  @Test
  void announcementsReachEveryRankAndSurviveAReset() throws Exception {
    try (Job job = new Job(2)) {
      job.run(
          engine -> {
            engine.communicator().announce("where", "here-" + engine.rank());
            engine.reset();
          });
      assertThat(job.rank(0).communicator().announcements("where"))
          .isEqualTo(Map.of(0, "here-0", 1, "here-1"));
    }
  }

  @Test
  void ranksOfOneJvmCollectOnceAtTheSameStep() throws Exception {
    try (Job job = new Job(3, options -> options.gcEverySteps(3))) {
      List<List<Boolean>> met =
          job.gather(
              engine -> {
                List<Boolean> steps = new ArrayList<>();
                for (int step = 0; step < 4; step++) {
                  steps.add(engine.context().endStep());
                }
                return steps;
              });
      assertThat(met).containsOnly(List.of(false, false, true, false));
      assertThat(job.engines)
          .extracting(
              e -> e.statistics().snapshot().find("gc-coordinated").map(s -> s.sum()).orElse(0L))
          .containsExactly(1L, 0L, 0L);
    }
  }

  @Test
  void oneLowHeapMakesAllCollectButNotAtEveryStep() throws Exception {
    try (Job job = new Job(2, options -> options.gcFreeHeapBelow(0.9999))) {
      assertThat(
              job.gather(engine -> List.of(engine.context().endStep(), engine.context().endStep())))
          .containsOnly(List.of(true, false));
    }
  }

  @ParameterizedTest(name = "{0} ranks")
  @ValueSource(ints = {1, 3, 11})
  void oneRankGetsTheMergedStatisticsAndTheReports(int ranks) throws Exception {
    int root = ranks - 1;
    try (Job job = new Job(ranks, options -> options.memoryLimit(2 << 20))) {
      job.run(
          engine -> {
            Context context = engine.context();
            engine.statistics().add("rows", Unit.COUNT, engine.rank() + 1);
            assertThat(context.broadcast("b", root, Job.bytes(engine.rank(), 3_000_000)).await())
                .isEqualTo(Job.bytes(root, 3_000_000));

            Optional<RunReport> run =
                context.gatherReport(root, engine.report().withRows(2, 1)).await();
            Optional<Snapshot> merged = context.mergeStatistics(root, true).await();

            assertThat(List.of(run.isPresent(), merged.isPresent()))
                .containsOnly(engine.rank() == root);
            run.ifPresent(all -> assertThat(all.rowsIn()).isEqualTo(2L * ranks));
            merged.ifPresent(
                all -> {
                  assertThat(all.get("rows").sum()).isEqualTo(ranks * (ranks + 1L) / 2);
                  assertThat(all.get("broadcast-payload-send").sum()).isEqualTo(3_000_000L * root);
                });
            assertThat(engine.statistics().snapshot().get("rows").sum()).isZero();
            assertThat(context.gatherReport(0).await().isPresent()).isEqualTo(engine.rank() == 0);
          });
    }
  }

  @Test
  void statisticsThatCannotBeMergedOnTheWayFailEveryRankWithTheCause() throws Exception {
    try (Job job = new Job(11, options -> options.memoryLimit(2 << 20))) {
      job.run(
          engine -> {
            engine.statistics().add("size", engine.rank() == 10 ? Unit.BYTES : Unit.COUNT, 1);
            assertThatThrownBy(engine.context().mergeStatistics(0, false)::await)
                .isInstanceOf(DovetailException.class)
                .hasMessageContaining("\"size\"");
          });
    }
  }

  @Test
  void theVerdictNamesALateRankAndNotThoseThatRelayIt() throws Exception {
    try (Job job = new Job(11, options -> options.memoryLimit(2 << 20))) {
      List<Optional<RunReport>> gathered =
          job.gather(
              engine -> {
                engine.context().gatherStatistics(false).await();
                for (int step = 0; step < 8; step++) {
                  Thread.sleep(engine.rank() == 9 ? 150 : 0);
                  engine.context().allReduce("sum", new long[1], Reduction.SUM).await();
                }
                return engine.context().gatherReport(0).await();
              });

      RunReport run = gathered.get(0).orElseThrow();
      assertThat(run.repairs().get(0).finding().rank()).isEqualTo(9);
      assertThat(run.repairs().get(0).cause()).isEqualTo("own-code");
      assertThat(run.lateSeconds()[9]).isGreaterThan(2 * run.lateSeconds()[1]);
      assertThat(run.findings()).noneMatch(finding -> finding.kind() == Finding.Kind.SLOW_LINK);
    }
  }
}
