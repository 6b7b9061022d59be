package dev.dovetail.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.buffer.Reservation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllGatherChunksTest {
  private static final int LIMIT = 4 << 20;

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void everyRankGetsEveryChunkInOrderOfSenderWithinTheBudget(int ranks) throws Exception {
    try (Job job = new Job(ranks, options -> options.memoryLimit(LIMIT))) {
      job.run(
          engine -> {
            List<Integer> seeds = new ArrayList<>();
            try (Shuffler gather = engine.context().allGatherChunks("all")) {
              for (int i = 0; i < 60; i++) {
                Chunk chunk = Job.chunk(engine, 60 * engine.rank() + i, i == 0 ? 0 : 100_000);
                if (i % 2 == 0) {
                  gather.insert(0, chunk);
                } else {
                  while (!gather.tryInsert(0, chunk, Duration.ofMillis(10))) {
                    LockSupport.parkNanos(100_000);
                  }
                }
              }
              gather.finish().await();
              assertThat(gather.localPartitions()).containsExactly(0);
              gather.extract(
                  0,
                  chunk -> {
                    seeds.add(Job.seedOf(chunk));
                    assertThat(List.of(chunk.source(), chunk.partition()))
                        .containsExactly(Job.seedOf(chunk) / 60, 0);
                  });
            }
            assertThat(seeds).isEqualTo(IntStream.range(0, 60 * ranks).boxed().toList());
            assertThat(engine.bufferResource().usage().spilledBytes()).isPositive();
            assertThat(engine.bufferResource().usage().peakBytes()).isLessThanOrEqualTo(LIMIT);
            await().until(() -> Job.outstanding(engine) == 0);
            assertThat(engine.statistics().snapshot().get("allgather-payload-send").sum())
                .isEqualTo((ranks - 1) * 59L * 100_000);
          });
    }
  }

  @Test
  void chunksCanBeConsumedAsTheyComeAndACancelFreesTheRest() throws Exception {
    try (Job job = new Job(2);
        Shuffler first = job.rank(0).context().allGatherChunks("all");
        Shuffler second = job.rank(1).context().allGatherChunks("all")) {
      first.insert(0, Job.chunk(job.rank(0), 7, 1000));
      List<Integer> seeds = new ArrayList<>();
      await()
          .until(
              () ->
                  second.consume(chunk -> seeds.add(Job.seedOf(chunk)), Duration.ofMillis(10))
                      && !seeds.isEmpty());
      second.cancel("enough");

      assertThat(seeds).containsExactly(7);
      assertThatThrownBy(() -> first.finish().await()).hasMessageContaining("enough");
      await().until(() -> Job.outstanding(job.rank(0)) == 0);
    }
  }

  @Test
  void aChunkWhoseCopyCanNeverFitIsRefusedAtOnce() throws Exception {
    try (Job job = new Job(2);
        Query query = job.rank(0).context().query("small", 1 << 20);
        Shuffler gather = query.context().allGatherChunks("all")) {
      assertThatThrownBy(() -> gather.insert(0, Chunk.of(gather.allocate(600_000))))
          .hasMessageContaining("can never fit");
      assertThat(Job.outstanding(job.rank(0))).isZero();
    }
  }

  @Test
  void itDoesNotMeetAnAllGatherOfArrays() throws Exception {
    try (Job job = new Job(2);
        Shuffler chunks = job.rank(0).context().allGatherChunks("all")) {
      Work<List<byte[]>> arrays = job.rank(1).context().allGather("all", new byte[1]);

      assertThatThrownBy(arrays::await).hasMessageContaining("of chunks");
      assertThatThrownBy(() -> chunks.finish().await()).hasMessageContaining("of chunks");
    }
  }

  @Test
  void severalChunksAreInsertedTogetherOrNotAtAll() throws Exception {
    try (Job job = new Job(1);
        Shuffler shuffler = job.rank(0).context().shuffler("rows", 2)) {
      Engine engine = job.rank(0);
      List<Chunk> chunks = List.of(Job.chunk(engine, 1, 10), Job.chunk(engine, 2, 10));
      assertThatThrownBy(() -> shuffler.tryInsertAll(new int[] {0, 2}, chunks))
          .hasMessageContaining("not 2");
      try (Reservation all = engine.bufferResource().overbook(32 << 20)) {
        assertThat(all.overbooked()).isPositive();
        assertThat(shuffler.tryInsertAll(new int[] {1, 1}, chunks)).isFalse();
      }

      assertThat(shuffler.tryInsertAll(new int[] {1, 1}, chunks)).isTrue();
      shuffler.finish().await();
      List<Integer> seeds = new ArrayList<>();
      shuffler.extract(1, chunk -> seeds.add(Job.seedOf(chunk)));
      assertThat(seeds).containsExactly(1, 2);
    }
  }
}
