package dev.dovetail.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.engine.Work;
import dev.dovetail.profile.internal.format.DumpFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineProfileTest {
  private List<Engine> engines = List.of();

  @BeforeEach
  void start() throws IOException, InterruptedException {
    engines = Engine.startLocal(3, Options.defaults());
  }

  @AfterEach
  void close() {
    engines.forEach(Engine::close);
  }

  private RunReport report() {
    return RunReport.of(engines.stream().map(Engine::report).toList());
  }

  private static Chunk chunk(Engine engine, int bytes) throws InterruptedException {
    return Chunk.of(engine.bufferResource().copyOf(new byte[bytes]));
  }

  @Test
  void twoQueriesThatRunAtOnceHaveTheirOwnFiguresAndCallSite() throws InterruptedException {
    List<Work<Void>> finishing = new ArrayList<>();
    for (Engine engine : engines) {
      Shuffler orders = engine.context().shuffler("orders", 3);
      Shuffler parts = engine.context().shuffler("parts", 3);
      orders.insert(1, chunk(engine, 100));
      parts.insert(2, chunk(engine, 7));
      finishing.addAll(List.of(orders.finish(), parts.finish()));
    }
    for (Work<Void> work : finishing) {
      work.await();
    }

    RunReport run = report();

    OperationProfile orders = run.operation("orders").orElseThrow();
    assertThat(orders.trafficBytes()[0]).containsExactly(0, 100, 0);
    assertThat(orders.largestPartitions())
        .containsExactly(new OperationProfile.Partition(1, 1, 300));
    assertThat(orders.callSite()).contains("EngineProfileTest.java:");
    assertThat(run.operation("parts").orElseThrow().trafficBytes()[0]).containsExactly(0, 0, 7);
    assertThat(run.trafficBytes()[2]).containsExactly(0, 100, 7);
  }

  @Test
  void aSlowScanIsNotBlamedOnTheCallbacksOfAnOperationBesideIt() throws Exception {
    List<Callable<Void>> threads = new ArrayList<>();
    for (Engine engine : engines) {
      threads.add(() -> steps(engine, "scan", engine.rank() == 1 ? 150 : 0, 0));
      threads.add(() -> steps(engine, "join", 0, engine.rank() == 1 ? 50 : 0));
    }
    ExecutorService pool = Executors.newCachedThreadPool();
    for (Future<Void> thread : pool.invokeAll(threads)) {
      thread.get();
    }
    pool.shutdown();
    RunReport run = report();
    assertThat(run.operation("scan").orElseThrow().findings().get(0))
        .as(run.report())
        .returns(Finding.Kind.STRAGGLER, Finding::kind)
        .returns(1, Finding::rank);
    assertThat(run.operation("join").orElseThrow().findings().get(0))
        .as(run.report())
        .returns(Finding.Kind.BACKPRESSURE, Finding::kind)
        .returns(1, Finding::rank);
  }

  @Test
  void whatAProgramDoesWithItsGatheredReportIsNoPartOfTheRun() throws InterruptedException {
    List<Work<Void>> barriers = engines.stream().map(e -> e.context().barrier("last")).toList();
    for (Work<Void> barrier : barriers) {
      barrier.await();
    }
    List<Work<RunReport>> gathers = engines.stream().map(e -> e.context().gatherReport()).toList();
    double gathered = gathers.get(0).await().seconds();

    assertThat(report().seconds()).isEqualTo(gathered);
  }

  private static Void steps(Engine engine, String name, long scanMillis, long callbackMillis)
      throws InterruptedException {
    for (int step = 0; step < 10; step++) {
      Thread.sleep(scanMillis);
      try (Shuffler rows = engine.context().shuffler(name, 3)) {
        rows.insert(engine.rank(), chunk(engine, 100));
        rows.finish().await();
        rows.extract(engine.rank(), chunk -> LockSupport.parkNanos(callbackMillis * 1_000_000));
      }
    }
    return null;
  }

  @Test
  void aStuckOperationShowsWhichRankNeverStartedIt() throws InterruptedException {
    List<Work<Void>> barriers = new ArrayList<>();
    engines.subList(0, 2).forEach(engine -> barriers.add(engine.context().barrier("load")));

    await()
        .untilAsserted(
            () ->
                assertThat(report().flightReport())
                    .contains(
                        "ranks 0-1: running, waiting for rank 2\n", "rank 2: never started it"));

    barriers.add(engines.get(2).context().barrier("load"));
    for (Work<Void> barrier : barriers) {
      barrier.await();
    }
    assertThat(report().flightReport()).contains("No operation is running");
    double[] late = report().lateSeconds();
    assertThat(late[2]).isGreaterThan(late[0]);
  }

  @Test
  void aFolderSaysWhenItHoldsAnEarlierEngineButNotForACommandsOwnCopy(@TempDir Path folder)
      throws IOException {
    RankReport report = engines.get(0).report();
    report.write(folder.resolve("rank-0-1-1.dvt"));
    report.write(folder.resolve("rank-0.dvt"));
    assertThat(DumpFiles.leftOut(folder, RunReport.read(folder).ranks().size())).isEmpty();

    report.write(folder.resolve("rank-0-2-2.dvt"));
    assertThat(DumpFiles.leftOut(folder, RunReport.read(folder).ranks().size()).orElseThrow())
        .contains("2 engines");
  }

  @Test
  void aSparseExchangeWaitsOnlyForItsSources() {
    Work<Void> unused =
        engines.get(0).context().sparseAllToAll("halo", Set.of(2), Set.of()).finish();

    await()
        .untilAsserted(
            () ->
                assertThat(engines.get(0).report().flightRecords())
                    .extracting(FlightRecord::waitingFor)
                    .containsExactly(List.of(2)));
  }
}
