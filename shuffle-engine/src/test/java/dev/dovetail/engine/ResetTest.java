package dev.dovetail.engine;

import static dev.dovetail.engine.Job.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.buffer.internal.Platform;
import dev.dovetail.engine.internal.channel.ChannelChooser;
import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.engine.internal.channel.Network;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.channel.tcp.TcpNetwork;
import dev.dovetail.engine.internal.loop.Threads;
import dev.dovetail.engine.internal.worker.Wiring;
import dev.dovetail.profile.Failure;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class ResetTest {
  private static final int CHUNK_BYTES = 100_000;

  @Test
  void aHundredResetsLeaveOneStatisticsARankAndNothingGrows() throws Exception {
    try (Job job = new Job(3)) {
      List<Statistics> given = job.engines.stream().map(Engine::statistics).toList();
      job.run(engine -> shuffleAndReset(engine, 0, 10));
      long threads = engineThreads();
      long descriptors = descriptors();
      long offHeap = offHeapInUse(job);

      job.run(engine -> shuffleAndReset(engine, 10, 100));

      assertThat(engineThreads()).isLessThanOrEqualTo(threads);
      // The engine and the JVM read files under /proc at any moment; a leaked descriptor stays.
      await()
          .atMost(Job.PATIENCE)
          .untilAsserted(() -> assertThat(descriptors()).isLessThanOrEqualTo(descriptors));
      assertThat(offHeapInUse(job)).isLessThanOrEqualTo(offHeap);
      for (Engine engine : job.engines) {
        assertThat(ObjectGraph.find(engine, Statistics.class))
            .containsExactly(given.get(engine.rank()));
        assertThat(ObjectGraph.find(engine, Context.class)).containsExactly(engine.context());
        engine.audit().requireOneStatistics();
        assertThat(Job.outstanding(engine)).isZero();
        Snapshot lifetime = engine.statistics().lifetime();
        assertThat(lifetime.get("engine-resets").sum()).isEqualTo(100);
        assertThat(lifetime.get("statistics-instances").sum()).isEqualTo(1);
        assertThat(lifetime.get("memory-pooled").sum()).isLessThan(4 << 20);
        assertThat(lifetime.get("shuffle-payload-send").sum())
            .isGreaterThanOrEqualTo(200L * CHUNK_BYTES);
        assertThat(engine.statistics().snapshot().get("shuffle-payload-recv").count()).isZero();
      }
    }
  }

  @Test
  void aFastPeersFirstChunkNeverLandsInTheOldWindow() throws Exception {
    try (Job job = new Job(4)) {
      job.run(
          engine -> {
            for (int round = 1; round <= 50; round++) {
              exchange(engine, round);
              Snapshot closed =
                  round % 2 == 0
                      ? engine.reset()
                      : engine.context().gatherStatistics(true).await().get(engine.rank());
              assertThat(closed.get("shuffle-payload-recv").sum()).isEqualTo(3L * round);
              assertThat(closed.get("shuffle-payload-send").sum()).isEqualTo(3L * round);
            }
          });
    }
  }

  @Test
  void anEngineNeedsItsStatistics() {
    assertThatThrownBy(() -> Engine.builder().start()).hasMessageContaining("statistics()");
  }

  @Test
  void theAuditFindsAComponentThatRecordsElsewhere() throws Exception {
    Threads threads = Threads.system(0);
    Platform platform = Platform.system(threads.driver::handBack);
    Budget budget = Budget.of(16 << 20, OptionalInt.empty(), 1);
    Statistics stray = Statistics.create();
    Memory memory = new Memory(stray, platform, budget.limitBytes());
    JoinRequest alone =
        new JoinRequest(
            0, 1, "job", null, null, "127.0.0.1", Optional.empty(), 0, Job.PATIENCE, () -> {}, 0);
    Network network = TcpNetwork.connect(alone, ChannelChooser.AS_CONNECTED, () -> {});
    Wiring wiring = new Wiring(0, 1, network, threads, platform, null);
    try (Engine engine =
        new Engine(wiring, Statistics.create(), memory, budget, Options.defaults())) {
      engine.awaitStart();
      engine.bufferResource().allocate(100).close();

      Audit audit = engine.audit();

      assertThat(stray.lifetime().get("alloc-host").count()).isOne();
      assertThat(audit.statisticsInstances()).isEqualTo(2);
      String own = audit.components().get("context");
      assertThat(audit.components())
          .containsEntry("progress_thread", own)
          .containsEntry("communicator", own)
          .containsEntry("profiler", own)
          .doesNotContainEntry("buffer_resource", own);
      assertThatThrownBy(audit::requireOneStatistics).hasMessageContaining("holds 2 Statistics");
      assertThat(engine.report().statisticsInstances()).isEqualTo(2);
      assertThat(ObjectGraph.find(List.of(engine), Statistics.class)).hasSize(2);
    }
  }

  @Test
  void aResetTakesNewOptionsAndKeepsTheEnabledFlagAndUsersBuffers() throws Exception {
    try (Job job = new Job(2, options -> options.statisticsEnabled(true))) {
      job.run(
          engine -> {
            Context old = engine.context();
            Buffer held = engine.bufferResource().copyOf(Job.bytes(1, 5000));
            engine.statistics().disable();
            engine.reset();
            assertThat(engine.statistics().isEnabled()).isFalse();

            long limit = engine.rank() == 0 ? 4 << 20 : 64 << 20;
            engine.reset(Options.builder().memoryLimit(limit).statisticsEnabled(true).build());
            assertThat(engine.statistics().isEnabled()).isTrue();
            assertThat(engine.statistics().snapshot().get("memory-limit").sum()).isEqualTo(limit);
            assertThat(engine.context().maxChunkBytes()).isEqualTo(256 << 10);
            assertThat(held.toByteArray()).isEqualTo(Job.bytes(1, 5000));
            held.close();
            assertThatThrownBy(() -> old.barrier("stale").await()).hasMessageContaining("reset");
            assertThatThrownBy(() -> engine.reset(Options.builder().memoryLimit(9000).build()))
                .hasMessageContaining("use at least");
            exchange(engine, 10);
          });
    }
  }

  @Test
  void aWaitForAResetNamesTheMissingRankAndCanBeRepeated() throws Exception {
    try (Job job = new Job(2)) {
      Work<Snapshot> reset = job.rank(0).resetAsync(job.rank(0).options());
      assertThatThrownBy(() -> reset.await(Duration.ofMillis(50)))
          .isInstanceOf(TimeoutException.class)
          .hasMessageContaining("rank 1");
      assertThatThrownBy(() -> job.rank(1).context().barrier("b").await())
          .isInstanceOfSatisfying(
              DovetailException.class,
              e -> assertThat(e.failure().kind()).isEqualTo(Failure.Kind.RESET));
      job.rank(1).reset();
      reset.await(PATIENCE);
      job.run(engine -> exchange(engine, 10));
    }
  }

  @Test
  void chunksThatAResetReclaimedDoNotPassForAnEmptyPartition() throws Exception {
    try (Job job = new Job(1);
        Shuffler shuffler = job.rank(0).context().shuffler("late", 1)) {
      shuffler.insert(0, Job.chunk(job.rank(0), 1, 10));
      shuffler.finish().await(PATIENCE);
      job.rank(0).reset();
      assertThat(Job.outstanding(job.rank(0))).isZero();
      assertThatThrownBy(() -> shuffler.extract(0, chunk -> {})).hasMessageContaining("are gone");
    }
  }

  private static void shuffleAndReset(Engine engine, int from, int to) throws Exception {
    for (int round = from; round < to; round++) {
      exchange(engine, CHUNK_BYTES);
      engine.context().barrier("whole").await();
      if (round % 3 != 0) {
        Shuffler unfinished = engine.context().shuffler("unfinished", 3);
        try {
          for (int partition = 0; partition < 3; partition++) {
            unfinished.insert(partition, Job.chunk(engine, round, CHUNK_BYTES));
          }
        } catch (DovetailException e) {
          assertThat(e.failure().kind()).isEqualTo(Failure.Kind.RESET);
        }
      }
      engine.reset();
    }
  }

  private static void exchange(Engine engine, int size) throws Exception {
    try (Shuffler shuffler = engine.context().shuffler("all", engine.ranks())) {
      for (int peer = 0; peer < engine.ranks(); peer++) {
        shuffler.insert(peer, Job.chunk(engine, peer, size));
      }
      shuffler.finish().await(PATIENCE);
      shuffler.extract(engine.rank(), c -> assertThat(Job.seedOf(c)).isEqualTo(engine.rank()));
    }
  }

  private static long engineThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("dovetail"))
        .count();
  }

  private static long descriptors() {
    return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
        ? unix.getOpenFileDescriptorCount()
        : 0;
  }

  /** The JVM's own count of direct memory, less what the pools keep for reuse. */
  private static long offHeapInUse(Job job) {
    long direct =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .filter(pool -> pool.getName().equals("direct"))
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum();
    for (Engine engine : job.engines) {
      direct -= engine.statistics().snapshot().get("memory-pooled").sum();
    }
    return direct;
  }
}
