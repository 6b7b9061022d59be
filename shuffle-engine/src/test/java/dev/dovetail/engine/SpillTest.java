package dev.dovetail.engine;

import static dev.dovetail.engine.Job.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.ProgressFunction.Progress;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillTest {
  private static final int CHUNK = 64 << 10;

  @TempDir Path folder;

  @Test
  void allDataGoingToOneRankFinishesInTheSmallestAcceptedBudget() throws Exception {
    long limit = smallestLimit(4);
    try (Job job = job(4, limit)) {
      job.run(
          engine -> {
            try (Shuffler shuffler = engine.context().shuffler("skewed", 1)) {
              insert(engine, shuffler, 0, 150);
              shuffler.finish().await(PATIENCE);
              if (engine.rank() == 0) {
                assertArrivedInOrder(engine, shuffler, 150);
                assertThat(engine.bufferResource().usage().spilledBytes())
                    .isGreaterThan(500L * CHUNK);
              }
            }
          });
      assertClean(job, limit);
    }
  }

  @Test
  void fourShufflesOpenedInOppositeOrdersShareTheSmallestAcceptedBudget() throws Exception {
    long limit = smallestLimit(2);
    try (Job job = job(2, limit)) {
      job.run(
          engine -> {
            List<Shuffler> shufflers = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
              Shuffler shuffler =
                  engine.context().shuffler("s" + (engine.rank() == 0 ? i : 3 - i), 2);
              insert(engine, shuffler, 0, 40);
              insert(engine, shuffler, 1, 40);
              shuffler.finish();
              shufflers.add(shuffler);
            }
            for (Shuffler shuffler : shufflers) {
              shuffler.finish().await(PATIENCE);
              assertArrivedInOrder(engine, shuffler, 40);
              shuffler.close();
            }
          });
      assertClean(job, limit);
    }
  }

  @Test
  void oneShuffleCanFeedAnotherInTheSmallestAcceptedBudget() throws Exception {
    long limit = smallestLimit(2);
    try (Job job = job(2, limit)) {
      job.run(
          engine -> {
            int peer = 1 - engine.rank();
            try (Shuffler there = engine.context().shuffler("there", 2);
                Shuffler back = engine.context().shuffler("back", 2)) {
              insert(engine, there, peer, 80);
              there.finish().await(PATIENCE);
              there.extract(engine.rank(), chunk -> forward(engine, chunk, back, peer));
              back.finish().await(PATIENCE);
              List<Integer> seeds = new ArrayList<>();
              back.extract(engine.rank(), chunk -> seeds.add(Job.seedOf(chunk)));
              assertThat(seeds).isEqualTo(IntStream.range(0, 80).boxed().toList());
            }
          });
      assertClean(job, limit);
    }
  }

  @Test
  void aStuckReceiverPushesBackAndQueuedChunksSpillForHeadroom() throws Exception {
    Semaphore thaw = new Semaphore(0);
    try (Job job = job(2, 8 << 20);
        Shuffler sender = job.rank(0).context().shuffler("s", 2);
        Shuffler receiver = job.rank(1).context().shuffler("s", 2)) {
      Engine engine = job.rank(0);
      Semaphore frozen = new Semaphore(0);
      job.rank(1)
          .progressThread()
          .add(
              "freeze",
              () -> {
                frozen.release();
                thaw.acquireUninterruptibly();
                return Progress.DONE;
              });
      frozen.acquire();
      int accepted = 0;
      Chunk next = Job.chunk(engine, 0, CHUNK);
      while (accepted < 40
          && (sender.tryInsert(1, next, Duration.ofMillis(200)) || sender.tryInsert(1, next))) {
        next = Job.chunk(engine, ++accepted, CHUNK);
      }
      assertThat(accepted).isLessThan(40);
      assertThat(engine.statistics().snapshot().get("insert-blocked").sum()).isPositive();

      engine.bufferResource().headroom(4608 << 10, PATIENCE);
      assertThat(engine.bufferResource().usage().spilledBytes()).isPositive();

      thaw.release();
      sender.insert(1, next);
      receiver.finish();
      sender.finish().await(PATIENCE);
      receiver.finish().await(PATIENCE);
      List<Integer> seeds = new ArrayList<>();
      receiver.extract(1, chunk -> seeds.add(Job.seedOf(chunk)));
      assertThat(seeds).isEqualTo(IntStream.rangeClosed(0, accepted).boxed().toList());
    } finally {
      thaw.release();
    }
  }

  @Test
  void aCorruptSpillFileFailsEveryRankAndDeliversNoWrongByte() throws Exception {
    try (Job job = job(2, 2 << 20)) {
      List<Shuffler> shufflers = spillOnRankOne(job);
      for (Path file : files()) {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
          bytes.seek(bytes.length() / 2);
          bytes.write(Job.bytes(9, 64));
        }
      }
      assertThatThrownBy(() -> shufflers.get(1).extract(1, Job::seedOf))
          .isInstanceOf(DovetailException.class)
          .hasMessageContaining("corrupt");
      List<Failure> failures = job.gather(e -> FailureTest.failureOf(e.context().barrier("next")));
      FailureTest.assertAllAre(failures, Failure.Kind.DISK, OptionalInt.of(1), "corrupt");
      // The spill thread frees the chunk that it is writing only when that write ends.
      await().until(() -> job.rank(1).bufferResource().usage().outstandingBytes() == 0);
      assertClean(job, 2 << 20);
    }
  }

  @Test
  void aVanishedSpillFolderFailsTheShuffleOnEveryRank() throws Exception {
    try (Job job = job(2, 2 << 20)) {
      Files.delete(folder);
      List<Throwable> thrown =
          job.gather(
              engine ->
                  catchThrowable(
                      () -> {
                        try (Shuffler shuffler = engine.context().shuffler("s", 2)) {
                          insert(engine, shuffler, 1, engine.rank() == 0 ? 100 : 0);
                          shuffler.finish().await(PATIENCE);
                        }
                      }));
      Files.createDirectories(folder);
      List<Failure> failures = thrown.stream().map(e -> ((DovetailException) e).failure()).toList();
      FailureTest.assertAllAre(failures, Failure.Kind.DISK, OptionalInt.of(1), folder.toString());
      assertClean(job, 2 << 20);
    }
  }

  @Test
  void resetAndCloseReclaimShufflesThatNobodyClosed() throws Exception {
    try (Job job = job(2, 2 << 20)) {
      spillOnRankOne(job);
      job.run(Engine::reset);
      assertThat(files()).isEmpty();
      assertClean(job, 2 << 20);

      spillOnRankOne(job);
      job.engines.forEach(Engine::close);
      assertThat(files()).isEmpty();
      assertClean(job, 2 << 20);
    }
  }

  private List<Shuffler> spillOnRankOne(Job job) throws Exception {
    List<Shuffler> shufflers =
        job.gather(
            engine -> {
              Shuffler shuffler = engine.context().shuffler("s", 2);
              insert(engine, shuffler, 1, 50);
              shuffler.finish().await(PATIENCE);
              return shuffler;
            });
    assertThat(files()).isNotEmpty();
    return shufflers;
  }

  private Job job(int ranks, long limit) throws Exception {
    return new Job(ranks, options -> options.memoryLimit(limit).spillDirectory(folder));
  }

  /** Takes the engine at its word, and checks that a KiB less is refused. */
  private long smallestLimit(int ranks) {
    Matcher size =
        Pattern.compile("use at least (\\d+)KiB")
            .matcher(catchThrowable(() -> job(ranks, 10 << 10)).getMessage());
    assertThat(size.find()).isTrue();
    long limit = Long.parseLong(size.group(1)) << 10;
    assertThatThrownBy(() -> job(ranks, limit - 1024)).hasMessageContaining(size.group());
    return limit;
  }

  private static void insert(Engine engine, Shuffler shuffler, int partition, int chunks)
      throws InterruptedException {
    for (int i = 0; i < chunks; i++) {
      shuffler.insert(partition, Job.chunk(engine, i, CHUNK));
    }
  }

  private static void forward(Engine engine, Chunk chunk, Shuffler to, int partition) {
    try {
      to.insert(partition, Job.chunk(engine, Job.seedOf(chunk), CHUNK));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static void assertArrivedInOrder(Engine engine, Shuffler shuffler, int chunksEach)
      throws InterruptedException {
    int[] next = new int[engine.ranks()];
    shuffler.extract(
        engine.rank(), chunk -> assertThat(Job.seedOf(chunk)).isEqualTo(next[chunk.source()]++));
    assertThat(next).containsOnly(chunksEach);
  }

  private void assertClean(Job job, long limit) {
    for (Engine engine : job.engines) {
      MemoryUsage usage = engine.bufferResource().usage();
      assertThat(usage.peakBytes()).isLessThanOrEqualTo(limit);
      assertThat(usage.outstandingBytes()).isZero();
    }
    await().until(() -> files().isEmpty());
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
