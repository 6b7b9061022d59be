package dev.dovetail.engine;

import static dev.dovetail.engine.Steps.atOnce;
import static dev.dovetail.engine.Steps.failureOf;
import static dev.dovetail.engine.Steps.send;
import static dev.dovetail.engine.Steps.shuffle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RunReport;
import dev.dovetail.stats.Summary;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

class QueryTest {
  @Test
  void queriesAtOnceCountApartAndAddUpToTheRank() throws Exception {
    try (Job job = new Job(3)) {
      atOnce(
          job, engine -> counted(engine, "small", 10), engine -> counted(engine, "large", 70_001));

      for (Engine engine : job.engines) {
        Summary sent = engine.statistics().lifetime().get("shuffle-payload-send");
        assertThat(List.of(sent.count(), sent.sum())).containsExactly(20L, 10 * 70_011L);
        assertThat(engine.statistics().lifetime().get("query-duration").count()).isEqualTo(2);
      }
    }
  }

  private static void counted(Engine engine, String name, int bytes) throws InterruptedException {
    try (Query query = engine.context().query(name)) {
      for (int round = 0; round < 5; round++) {
        shuffle(query.context(), 1, bytes);
        assertThat(query.context().gatherStatistics(false).await())
            .allMatch(share -> share.get("shuffle-payload-recv").max() == bytes);
      }
      engine.statistics().clear();
      assertThat(query.snapshot().get("shuffle-payload-send").sum()).isEqualTo(10L * bytes);
      assertThat(query.snapshot().get("copy-host-to-disk").count()).isZero();
      assertThat(query.gatherReport().await().trafficBytes()[2]).containsOnly(5L * bytes);
    }
  }

  @Test
  void theNthQueryOfANameMeetsTheNthAndOpeningWaitsForNobody() throws Exception {
    try (Job job = new Job(2)) {
      List<Query> queries = new ArrayList<>();
      job.engines.forEach(
          engine ->
              queries.addAll(List.of(engine.context().query("q"), engine.context().query("q"))));
      List<Work<long[]>> sums = new ArrayList<>();
      for (int i : List.of(0, 1, 3, 2)) {
        sums.add(queries.get(i).context().allReduce("sum", new long[] {1L << i}, Reduction.SUM));
      }

      assertThat(sums.get(0).await()).containsExactly(0b0101);
      assertThat(sums.get(1).await()).containsExactly(0b1010);
    }
  }

  @Test
  void anAbortFailsOneQueryEverywhereAndFreesItsMemoryAndFiles() throws Exception {
    try (Job job = new Job(3)) {
      List<Query> queries = job.gather(engine -> engine.context().query("broken", 1 << 20));
      List<Shuffler> held =
          job.gather(engine -> send(queries.get(engine.rank()).context(), 20, 64 << 10));
      Work<Void> open = queries.get(0).context().barrier("open");

      queries.get(1).abort(new ArithmeticException("/ by zero"));

      Failure failure = failureOf(open::await);
      assertThat(failure.kind()).isEqualTo(Failure.Kind.ABORTED);
      assertThat(failure.rank()).hasValue(1);
      assertThat(failure.text()).contains("query \"broken\": / by zero");
      job.run(
          engine -> {
            Query query = queries.get(engine.rank());
            assertThat(failureOf(() -> query.context().barrier("later").await()))
                .isEqualTo(failure);
            assertThat(
                    failureOf(() -> held.get(engine.rank()).extract(engine.rank(), chunk -> {}))
                        .rank())
                .hasValue(1);
            assertThat(query.snapshot().get("copy-host-to-disk").sum()).isPositive();
            await()
                .untilAsserted(
                    () -> {
                      assertThat(Job.outstanding(engine)).as("bytes outstanding").isZero();
                      assertThat(engine.statistics().snapshot().get("spill-disk-used").sum())
                          .as("bytes on disk")
                          .isZero();
                    });
            assertThat(engine.failure()).isEmpty();
          });
      // Only now, since a quick rank's chunks would count as outstanding on the others.
      job.run(engine -> shuffle(engine.context(), 1, 100));
    }
  }

  @Test
  void aRankThatLeavesBetweenTwoExchangesIsNamedEvenByThoseThatHearAVictimFirst() throws Exception {
    try (Job job = new Job(4)) {
      for (int round = 0; round < 50; round++) {
        job.run(
            engine -> {
              try (Query query = engine.context().query("q")) {
                Failure failure = null;
                try {
                  shuffle(query.context(), 1, 10);
                  if (engine.rank() == 2) {
                    return;
                  }
                  shuffle(query.context(), 1, 10);
                } catch (DovetailException e) {
                  failure = e.failure();
                }
                assertThat(failure.rank()).hasValue(2);
                assertThat(failure.text())
                    .contains("closed query \"q\" and never started shuffle \"rows\"");
              }
            });
      }
    }
  }

  @Test
  void aRankThatPassesAFailureOnIsNotBlamedAndTheThrowersCauseReplacesItsCancel() throws Exception {
    try (Job job = new Job(2)) {
      List<Query> queries = job.gather(engine -> engine.context().query("q"));
      Shuffler victim = queries.get(0).context().shuffler("rows", 2);
      queries.get(1).context().shuffler("rows", 2).close();

      queries
          .get(0)
          .abort(
              new ExecutionException(
                  catchThrowableOfType(DovetailException.class, () -> victim.finish().await())));
      assertThat(queries.get(0).failure().orElseThrow().rank()).hasValue(1);

      queries.get(1).abort(new IllegalStateException("bad row"));
      await()
          .until(
              () ->
                  queries.stream()
                      .allMatch(query -> query.failure().orElseThrow().text().endsWith("bad row")));
    }
  }

  @Test
  void aFailureOfTheEngineIsThatOfItsOpenQueriesAlone() throws Exception {
    try (Job job = new Job(1)) {
      Query open = job.rank(0).context().query("open");
      Query closed = job.rank(0).context().query("closed");
      closed.close();

      job.rank(0).abort(new IllegalStateException("no"));

      await().until(() -> open.failure().equals(job.rank(0).failure()));
      open.close();
      assertThat(open.report().failure()).isPresent();
      assertThat(closed.failure()).isEmpty();
    }
  }

  @Test
  void closingWithAnOperationAndSpansOpenEndsThemAll() throws Exception {
    try (Job job = new Job(2)) {
      Query query = job.rank(0).context().query("q");
      Query peer = job.rank(1).context().query("q");
      Span span = query.span("left open");
      Shuffler rows = query.context().shuffler("rows", 2);
      rows.insert(0, Job.chunk(job.rank(0), 1, 1000));

      query.close();

      assertThat(Job.outstanding(job.rank(0))).isZero();
      assertThat(failureOf(() -> peer.context().barrier("any").await()).text())
          .contains("rank 0", "before shuffle \"rows\" had ended");
      assertThat(query.report().query().orElseThrow().isRunning()).isFalse();
      assertThatThrownBy(() -> span.addRows(1)).hasMessage("query \"q\" is closed");
      assertThatThrownBy(() -> query.span("late")).hasMessage("query \"q\" is closed");
      assertThatThrownBy(() -> query.context().barrier("late")).hasMessage("query \"q\" is closed");
      assertThatThrownBy(() -> query.context().bufferResource().allocate(1))
          .hasMessage("query \"q\" is closed");
      span.close();
      query.close();
    }
  }

  @Test
  void ranksThatOpenDifferentQueriesAreToldSo() throws Exception {
    try (Job job = new Job(2);
        Query mine = job.rank(0).context().query("a");
        Query other = job.rank(1).context().query("b")) {
      other.context().barrier("step");

      assertThatThrownBy(() -> mine.context().barrier("step").await(Duration.ofMillis(50)))
          .hasMessageContainingAll(
              "barrier \"step\" of query \"a\"", "rank 1 has not opened query \"a\"");
    }
  }

  @Test
  void misuseIsRefusedInTheCall() throws Exception {
    try (Job job = new Job(1);
        Query query = job.rank(0).context().query("q")) {
      assertThatThrownBy(() -> job.rank(0).context().query("")).hasMessageContaining("1 to 256");
      assertThatThrownBy(() -> job.rank(0).context().query("q", 0))
          .hasMessageContaining("positive");
      assertThatThrownBy(() -> query.context().query("inner")).hasMessageContaining("do not nest");
      assertThatThrownBy(() -> query.context().gatherStatistics(true))
          .hasMessageContaining("cleared");
      assertThatThrownBy(() -> query.span("")).hasMessageContaining("1 to 256");
      Span span = query.span("scan");
      assertThatThrownBy(() -> span.addRows(-1)).hasMessageContaining("negative");
      span.close();
      assertThatThrownBy(() -> span.span("inner")).hasMessage("span \"scan\" is closed");
    }
  }

  @Test
  void aResetFailsAnOpenQueryAndTheNextOfItsNameStartsAfresh() throws Exception {
    try (Job job = new Job(2)) {
      Context before = job.rank(0).context();
      Query old = before.query("q");
      job.run(Engine::reset);

      assertThat(failureOf(() -> old.context().barrier("b").await()).kind())
          .isEqualTo(Failure.Kind.RESET);
      old.close();
      before.query("q").close();
      job.run(
          engine -> {
            try (Query query = engine.context().query("q")) {
              shuffle(query.context(), 1, 10);
            }
          });
    }
  }

  @Test
  void pastQueriesLeaveNoSeriesAndOnlyTheLatestAndSlowestAreKept() throws Exception {
    try (Job job = new Job(2)) {
      List<WeakReference<Object>> names = new CopyOnWriteArrayList<>();
      job.run(
          engine -> {
            for (int i = 0; i < 500; i++) {
              String name = "q" + i;
              try (Query query = engine.context().query(name)) {
                Thread.sleep(i == 7 ? 300 : 0);
                shuffle(query.context(), 1, 10);
                if (i % 10 == 9 && i < 490) {
                  query.abort(new IllegalStateException("after its work"));
                }
              } catch (DovetailException failed) {
                assertThat(i % 10).isEqualTo(9);
              }
              names.add(new WeakReference<>(name));
            }
            engine.context().barrier("end").await();
          });

      RunReport run = RunReport.of(job.engines.stream().map(Engine::report).toList());
      assertThat(run.queries())
          .extracting(query -> query.query().orElseThrow().name())
          .contains("q7", "q499")
          .hasSizeLessThan(25);
      assertThat(run.report()).contains("Queries that were kept", "\"q7\", ");
      assertThat(job.rank(0).statistics().lifetime().report()).doesNotContain("q7");
      System.gc();
      // The flight recorder names the queries of the latest 256 operations.
      assertThat(
              names.stream()
                  .filter(name -> name.get() != null)
                  .map(WeakReference::get)
                  .filter(name -> Integer.parseInt(name.toString().substring(1)) < 200))
          .hasSizeLessThan(25);
    }
  }
}
