package dev.dovetail.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dovetail.profile.RunReport;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a user's gauge supplier does, the job goes on. */
class UsersGaugesTest {
  private static final Metric CACHE = Metric.gauge("cache", Unit.COUNT, "Entries.");

  static List<Throwable> thrown() {
    return List.of(new NoClassDefFoundError("optional/Library"), new IOException("checked"));
  }

  @ParameterizedTest
  @MethodSource("thrown")
  void oneThatThrowsKeepsItsLastValue(Throwable thrown) throws Exception {
    try (Job job = new Job(2)) {
      Statistics statistics = job.rank(1).statistics();
      statistics.gauge(CACHE).set(5);
      statistics.gauge(CACHE, Labels.none(), () -> sneak(thrown));

      job.run(UsersGaugesTest::readInEveryWay);

      assertThat(statistics.lifetime().get("cache").sum()).isEqualTo(5);
    }
  }

  @Test
  void oneThatNeverReturnsHoldsUpNothingAndIsCalledOnce(@TempDir Path profiles) throws Exception {
    CompletableFuture<Long> never = new CompletableFuture<>();
    AtomicInteger calls = new AtomicInteger();
    try (Job job = new Job(2, options -> options.profileDirectory(profiles))) {
      Statistics statistics = job.rank(1).statistics();
      statistics.gauge(CACHE, Labels.none(), () -> calls.incrementAndGet() + never.join());
      await().until(() -> job.rank(1).report() != null && calls.get() > 0);
      int before = calls.get();

      job.run(UsersGaugesTest::readInEveryWay);
      job.engines.forEach(Engine::close);

      assertThat(calls.get()).isLessThanOrEqualTo(before + 1);
      assertThat(RunReport.read(profiles).ranks()).hasSize(2);
    } finally {
      never.complete(0L);
    }
  }

  @Test
  void noneRunsInTheLoopAndTheClosedWindowHasItsValue() throws Exception {
    try (Job job = new Job(1)) {
      Engine engine = job.rank(0);
      Set<String> threads = ConcurrentHashMap.newKeySet();
      engine
          .statistics()
          .gauge(
              CACHE,
              Labels.none(),
              () -> {
                threads.add(Thread.currentThread().getName());
                return 42;
              });

      await().until(() -> engine.reset().get("cache").sum() == 42);
      readInEveryWay(engine);

      assertThat(threads).containsExactly("dovetail-gauges");
    }
  }

  private static void readInEveryWay(Engine engine) throws InterruptedException {
    engine.reset();
    engine.context().gatherStatistics(true).await();
    engine.context().gatherReport().await();
    engine.reset(engine.options().toBuilder().statisticsEnabled(false).build());
    engine.context().barrier("next").await();
    assertThat(engine.failure()).isEmpty();
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> long sneak(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
