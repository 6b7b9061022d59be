package dev.dovetail.engine;

import static dev.dovetail.engine.Steps.atOnce;
import static dev.dovetail.engine.Steps.send;
import static dev.dovetail.engine.Steps.shuffle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.profile.Finding;
import dev.dovetail.profile.OperatorProfile;
import dev.dovetail.profile.QueryProfile;
import dev.dovetail.profile.RunReport;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpanTest {
  @Test
  void operationsMemoryAndStatisticsBelongToTheSpanInWhichTheyBegan() throws Exception {
    try (Job job = new Job(2)) {
      RunReport run =
          job.gather(
                  engine -> {
                    Counter skipped = engine.statistics().counter("skipped", Unit.COUNT);
                    try (Query query = engine.context().query("q")) {
                      try (Span join = query.span("join")) {
                        Thread helper =
                            new Thread(
                                () -> {
                                  try (Span scan = join.span("scan");
                                      Buffer buffer =
                                          query.context().bufferResource().tryAllocate(1 << 20)) {
                                    scan.addRows(100 + engine.rank());
                                    scan.addBytes(buffer.size());
                                    scan.add(skipped, 7);
                                  }
                                });
                        helper.start();
                        helper.join();
                        for (int i = 0; i < 3; i++) {
                          try (Span build = query.span("build")) {
                            build.addRows(1);
                            shuffle(query.context(), 1, 1024);
                          }
                        }
                      }
                      query.context().barrier("end").await();
                      assertThat(query.snapshot().get("skipped").sum())
                          .isEqualTo(engine.statistics().lifetime().get("skipped").sum())
                          .isEqualTo(7);
                      return query.gatherReport().await();
                    }
                  })
              .get(0);

      OperatorProfile root = run.query().orElseThrow().root();
      assertThat(shape(root)).isEqualTo("q(join(scan(), build(rows())), end())");
      OperatorProfile join = root.children().get(0);
      OperatorProfile.Figures scan = join.children().get(0).byRank().get(1);
      assertThat(List.of(scan.calls(), scan.rows(), scan.bytes(), scan.peakBytes()))
          .containsExactly(1L, 101L, 1L << 20, 1L << 20);
      assertThat(join.children().get(0).statistics().get("skipped").sum()).isEqualTo(14);
      OperatorProfile.Figures rows = join.children().get(1).children().get(0).byRank().get(0);
      assertThat(List.of(rows.calls(), rows.bytes())).containsExactly(3L, 6L * 1024);
      assertThat(rows.peakBytes()).as("what it received").isEqualTo(1024);
      assertThat(join.children().get(1).byRank().get(0).peakBytes()).isBetween(2048L, 3072L);
      assertThat(join.byRank().get(0).waitingSeconds()).isEqualTo(rows.waitingSeconds());
      assertThat(run.report())
          .containsPattern("rows +100 +100 +101 +1")
          .containsPattern("skipped +7 +7 +7 +all");
    }
  }

  private static String shape(OperatorProfile node) {
    return node.name()
        + node.children().stream().map(SpanTest::shape).collect(Collectors.joining(", ", "(", ")"));
  }

  @Test
  void ofTwoQueriesAtOnceEachReportNamesItsOwnCause() throws Exception {
    try (Job job = new Job(3)) {
      Map<String, RunReport> reports = new ConcurrentHashMap<>();
      atOnce(
          job,
          engine -> reports.put("scan", steps(engine, "a", engine.rank() == 2 ? 100 : 0, 0)),
          engine -> reports.put("consumer", steps(engine, "b", 0, engine.rank() == 1 ? 100 : 0)));

      assertThat(reports.get("scan").headline())
          .startsWith(
              "rank 2, in scan(lineitem), was slow in its own code: mend that and the query takes");
      assertThat(reports.get("consumer").findings().get(0))
          .returns(Finding.Kind.BACKPRESSURE, Finding::kind)
          .returns(1, Finding::rank);
      assertThat(RunReport.of(job.engines.stream().map(Engine::report).toList()).replaySeconds())
          .as("of the rank, whose calls share a name")
          .isPresent();
    }
  }

  private static RunReport steps(Engine engine, String name, long scanMillis, long callbackMillis)
      throws InterruptedException {
    try (Query query = engine.context().query(name)) {
      for (int step = 0; step < 10; step++) {
        try (Span scan = query.span("scan(lineitem)")) {
          Thread.sleep(scanMillis);
          scan.addRows(10);
        }
        try (Shuffler rows = send(query.context(), 1, 100)) {
          rows.extract(
              engine.rank(), chunk -> LockSupport.parkNanos(callbackMillis * 1_000_000 / 3));
        }
      }
      return query.gatherReport().await();
    }
  }

  @Test
  void manySpansAndNamesStayBoundedAndKeepTheirSums() throws Exception {
    try (Job job = new Job(1);
        Query query = job.rank(0).context().query("q")) {
      for (int i = 0; i < 5000; i++) {
        try (Span span = query.span("operator " + i)) {
          span.addRows(1);
        }
      }

      QueryProfile profile = query.report().query().orElseThrow();
      assertThat(profile.spans().size() + profile.droppedSpans()).isEqualTo(5001);
      assertThat(profile.root().children()).hasSize(256);
      assertThat(
              profile.root().children().stream()
                  .mapToLong(node -> node.byRank().get(0).rows())
                  .sum())
          .isEqualTo(5000);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aThreadThatHasOpenedASpanDoesNotKeepAClosedEngineAlive(boolean closesSpan) throws Exception {
    WeakReference<Statistics> statistics = runOneSpan(closesSpan);
    await()
        .until(
            () -> {
              System.gc();
              return statistics.get() == null;
            });
  }

  private static WeakReference<Statistics> runOneSpan(boolean closesSpan) throws Exception {
    try (Engine engine = Engine.builder().statistics(Statistics.create()).start();
        Query query = engine.context().query("q")) {
      Span scan = query.span("scan");
      if (closesSpan) {
        scan.close();
      }
      return new WeakReference<>(engine.statistics());
    }
  }
}
