package dev.dovetail.engine;

import static dev.dovetail.engine.Steps.shuffle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.profile.Failure;
import dev.dovetail.profile.FlightRecord;
import dev.dovetail.profile.RankListener;
import dev.dovetail.profile.RankReport;
import dev.dovetail.stats.Registration;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import jdk.jfr.Recording;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListenerTest {
  @Test
  void aListenerHearsEndsInOrderOffTheLoopAndMayThrow() throws Exception {
    List<String> heard = new CopyOnWriteArrayList<>();
    try (Job job = new Job(2)) {
      job.rank(0)
          .listen(
              new RankListener() {
                @Override
                public void operationEnded(String query, FlightRecord operation) {
                  heard.add(
                      query
                          + " "
                          + operation.name()
                          + " "
                          + operation.sentBytes()
                          + " "
                          + Thread.currentThread().getName());
                  throw new IllegalStateException("a listener's own fault");
                }

                @Override
                public void failed(String query, Failure failure) {
                  heard.add(query + " " + failure.kind());
                }

                @Override
                public void queryEnded(RankReport report) {
                  heard.add(
                      report.query().orElseThrow().name()
                          + " ended "
                          + report.failure().isPresent());
                }
              });
      List<Query> queries = job.gather(engine -> engine.context().query("q"));
      job.run(engine -> shuffle(queries.get(engine.rank()).context(), 1, 50));
      queries.get(0).abort(new IllegalStateException("no"));
      queries.get(0).close();
    }

    assertThat(heard)
        .containsExactly("q rows 100 dovetail-callback-0", "q ABORTED", "q ended true");
  }

  @Test
  void aQueryThatEndsWithAFailedOperationIsToldAsFailed() throws Exception {
    List<Failure.Kind> heard = new CopyOnWriteArrayList<>();
    try (Job job = new Job(1)) {
      job.rank(0)
          .listen(
              new RankListener() {
                @Override
                public void failed(String query, Failure failure) {
                  heard.add(failure.kind());
                }
              });
      try (Query query = job.rank(0).context().query("q")) {
        query.context().shuffler("rows", 1).close();
      }
    }

    assertThat(heard).containsExactly(Failure.Kind.CANCELLED);
  }

  @Test
  void aListenerThatBlocksHoldsUpNothingAndItsMissedEventsAreCounted() throws Exception {
    Semaphore release = new Semaphore(0);
    AtomicInteger heard = new AtomicInteger();
    try (Job job = new Job(1)) {
      Engine engine = job.rank(0);
      Registration listening =
          engine.listen(
              new RankListener() {
                @Override
                public void operationEnded(String query, FlightRecord operation) {
                  release.acquireUninterruptibly();
                  heard.incrementAndGet();
                }
              });
      for (int i = 0; i < 5000; i++) {
        engine.context().barrier("b").await();
      }
      release.release(5000);
      listening.close();

      assertThat(engine.statistics().lifetime().get("listener-events-dropped").sum())
          .isPositive()
          .isEqualTo(5000 - heard.get());
    }
  }

  @Test
  void jfrPrintShowsOperationsSpillsAndFailures(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("run.jfr");
    try (Recording recording = new Recording();
        Job job = new Job(1)) {
      recording.start();
      try (Query query = job.rank(0).context().query("q17", 1 << 20)) {
        shuffle(query.context(), 8, 512 << 10);
        query.abort(new IllegalStateException("enough"));
      }
      recording.dump(file);
    }

    String jfr = Path.of(System.getProperty("java.home"), "bin", "jfr").toString();
    Process print =
        new ProcessBuilder(jfr, "print", "--categories", "Dovetail", file.toString()).start();
    assertThat(print.inputReader().lines().collect(Collectors.joining("\n")))
        .contains(
            "dev.dovetail.Operation {",
            "query = \"q17\"",
            "name = \"rows\"",
            "dev.dovetail.Spill {",
            "trigger = \"allocation\"",
            "dev.dovetail.Failure {",
            "kind = \"ABORTED\"");
  }
}
