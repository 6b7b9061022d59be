package dev.dovetail.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.testing.Certificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransportsTest {
  private static final Map<String, String> SHM = Map.of("DOVETAIL_TRANSPORT", "shm");

  @TempDir static Path stores;
  @TempDir Path folder;
  private static Certificate ours;
  private static Certificate other;

  private final ExecutorService threads = Executors.newCachedThreadPool();

  @BeforeAll
  static void makeCertificates() throws Exception {
    ours = Certificate.create(stores, "ours");
    other = Certificate.create(stores, "other");
  }

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  @ParameterizedTest
  @CsvSource({"true, false, shm", "false, true, tls", "true, true, shm"})
  void chunksOfAnySizeArriveWholeAcrossResetsAndPauses(boolean shm, boolean tls, String transport)
      throws Exception {
    assumeTrue(!shm || OS.LINUX.isCurrentOs(), "shared memory needs Linux");
    Map<String, String> variables = tls ? ours.variables() : Map.of();
    try (Job job = new Job(3, options -> options.sharedMemory(shm).fromEnvironment(variables))) {
      job.run(
          engine -> {
            for (int round = 0; round < 6; round++) {
              exchange(engine, round);
              // The others go to sleep, and must be woken.
              Thread.sleep(engine.rank() == round % 3 ? 30 : 0);
              engine.reset();
            }
            assertThat(transports(engine)).containsExactly(transport, transport);
            assertThat(Job.outstanding(engine)).isZero();
          });
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void ringsCountInTheBudgetHaveNoNameAndAreUnmappedAtTheEnd() throws Exception {
    int mappedBefore = mappedRings().size();
    try (Job plain = new Job(2);
        Job shared = new Job(2, options -> options.sharedMemory(true))) {
      // The rings, less the standing credit that they displace.
      await()
          .untilAsserted(
              () -> assertThat(taken(shared) - taken(plain)).isEqualTo((516 << 10) * 7 / 8));
      assertThat(mappedRings())
          .hasSizeGreaterThan(mappedBefore)
          .allMatch(line -> line.endsWith("(deleted)"));
    }
    assertThat(mappedRings()).hasSize(mappedBefore);
  }

  @Test
  void aPairStaysOnTcpUnlessBothAskForSharedMemory() throws Exception {
    Future<Engine> first = start(0, options().fromEnvironment(SHM));
    try (Engine second = start(1, options()).get();
        Engine asking = first.get()) {
      Future<?> done = threads.submit(() -> exchange(asking, 1));
      exchange(second, 1);
      done.get();
      assertThat(transports(asking)).containsExactly("tcp");
    }
  }

  @Test
  void ranksStayOnTcpIfTheirBudgetsHaveNoRoomForRings() throws Exception {
    long limit = Budget.of(1 << 20, OptionalInt.of(1024), 8).smallestLimitFor(1024);
    List<Engine> ranks =
        Engine.startLocal(
            8, options().sharedMemory(true).memoryLimit(limit).maxChunkSize(1024).build());
    try {
      for (Work<?> barrier : ranks.stream().map(rank -> rank.context().barrier("all")).toList()) {
        barrier.await();
      }
      assertThat(ranks).allSatisfy(rank -> assertThat(transports(rank)).containsOnly("tcp"));
    } finally {
      ranks.forEach(Engine::close);
    }
  }

  @Test
  void ranksThatDisagreeAboutTlsBothSaySo() {
    for (Future<Engine> rank :
        List.of(start(0, options()), start(1, options().fromEnvironment(ours.variables())))) {
      assertThatThrownBy(rank::get).hasMessageContaining("rank 1 uses TLS and rank 0 does not");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aCertificateThatIsNotTrustedFailsBothEnds(int stranger) throws Exception {
    Future<Engine> member = start(1 - stranger, options().tls(ours.trusting(ours)));
    Future<Engine> untrusted = start(stranger, options().tls(other.trusting(ours)));
    assertThatThrownBy(member::get).hasMessageContaining("cannot set up TLS with rank " + stranger);
    assertThatThrownBy(untrusted::get).hasMessageContaining("cannot set up TLS");
  }

  @Test
  void aStoreThatCannotBeUsedIsNamedAndItsPasswordIsNot() {
    Options.Builder wrong =
        options()
            .fromEnvironment(ours.variables())
            .fromEnvironment(Map.of("DOVETAIL_TLS_PASSWORD", "hunter2"));
    assertThatThrownBy(() -> Engine.startLocal(2, wrong.build()))
        .hasMessageContaining(ours.store().toString())
        .hasMessageContaining("password")
        .hasMessageNotContaining("hunter2");
    assertThat(wrong.build().toString()).doesNotContain("hunter2");
    assertThatThrownBy(() -> options().fromEnvironment(Map.of("DOVETAIL_TRANSPORT", "rdma")))
        .hasMessageContaining("neither tcp nor shm");
  }

  @Test
  void aResetKeepsTheLinksAndRefusesToTurnTlsOn() throws Exception {
    try (Engine engine = Engine.startLocal(1, options().build()).get(0)) {
      engine.reset(options().sharedMemory(true).compression("zstd").build());
      assertThat(engine.options().sharedMemory()).isFalse();
      assertThat(engine.options().compression()).isEqualTo("off");
      assertThatThrownBy(() -> engine.reset(options().fromEnvironment(ours.variables()).build()))
          .hasMessageContaining("cannot turn TLS on");
    }
  }

  @Test
  void anExpiredCertificateIsRefusedWithItsDate() throws Exception {
    Certificate old =
        Certificate.create(folder, "old", "-startdate", "2020/06/15 12:00:00", "-validity", "1");
    assertThatThrownBy(
            () -> Engine.startLocal(2, options().fromEnvironment(old.variables()).build()))
        .hasMessageContaining("old.p12")
        .hasMessageContaining("has expired")
        .hasMessageContaining("2020-06-1");
  }

  @Test
  void compressionWithoutItsBridgeOrOfAnUnknownKindIsRefused() {
    assertThatThrownBy(() -> Engine.startLocal(2, options().compression("LZ4").build()))
        .hasMessageContaining("needs dovetail-compression on the class path");
    assertThatThrownBy(() -> options().fromEnvironment(Map.of("DOVETAIL_COMPRESSION", "gzip")))
        .hasMessageContaining("DOVETAIL_COMPRESSION")
        .hasMessageContaining("not off, lz4, zstd or auto");
  }

  private static Options.Builder options() {
    return Options.builder().memoryLimit(32 << 20).timeout(Job.PATIENCE);
  }

  private Future<Engine> start(int rank, Options.Builder options) {
    return threads.submit(
        () ->
            Engine.builder()
                .statistics(Statistics.create())
                .rank(rank, 2)
                .jobId("job")
                .rendezvous(Rendezvous.of(folder.toString(), Map.of()))
                .options(options.build())
                .start());
  }

  /** Sends each peer chunks from one byte to twice a ring, and checks every byte that comes. */
  private static Void exchange(Engine engine, int round) throws InterruptedException {
    SplittableRandom random = new SplittableRandom(round);
    try (Shuffler shuffler = engine.context().shuffler("all", engine.ranks())) {
      for (int seed = 0; seed < 40; seed++) {
        int size = 1 + random.nextInt(1 << (seed % 21));
        for (int to = 0; to < engine.ranks(); to++) {
          shuffler.insert(to, Job.chunk(engine, seed, size));
        }
      }
      shuffler.finish().await();
      List<Integer> seeds = new ArrayList<>();
      shuffler.extract(engine.rank(), chunk -> seeds.add(Job.seedOf(chunk)));
      assertThat(seeds)
          .hasSize(40 * engine.ranks())
          .containsAll(IntStream.range(0, 40).boxed().toList());
    }
    return null;
  }

  private static List<String> transports(Engine engine) {
    return engine.statistics().lifetime().series("peer-transport").entrySet().stream()
        .filter(series -> series.getValue().sum() == 1)
        .map(series -> series.getKey().asMap().get("transport"))
        .toList();
  }

  private static long taken(Job job) {
    Snapshot totals = job.rank(0).statistics().lifetime();
    return totals.get("memory-used").sum() + totals.get("memory-reserved").sum();
  }

  private static List<String> mappedRings() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains("/dovetail-") && line.contains("/dev/shm"))
        .toList();
  }
}
