package dev.dovetail.engine;

import static dev.dovetail.engine.Job.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.stats.Snapshot;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShuffleTest {
  @Test
  void manyOperationsOfOneNameMeetInOrderWhicheverRankIsAhead() throws Exception {
    try (Job job = new Job(3)) {
      List<List<Work<long[]>>> works =
          List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      SplittableRandom random = new SplittableRandom(1);
      while (works.stream().anyMatch(started -> started.size() < 2000)) {
        int rank = random.nextInt(3);
        List<Work<long[]>> started = works.get(rank);
        for (int i = random.nextInt(300); i > 0 && started.size() < 2000; i--) {
          started.add(
              job.rank(rank).context().allReduce("n", new long[] {started.size()}, Reduction.SUM));
        }
      }

      for (List<Work<long[]>> started : works) {
        for (int i = 0; i < started.size(); i++) {
          assertThat(started.get(i).await(Job.PATIENCE)).containsExactly(3L * i);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 6})
  void rowsAreConservedForEveryCountOfPartitionsAndRows(int ranks) throws Exception {
    try (Job job = new Job(ranks)) {
      for (int partitions : new int[] {1, 2, 5, 10}) {
        for (int rows : new int[] {0, 1, 9, 100_000}) {
          Ownership ownership = rows == 9 ? Ownership.contiguous() : Ownership.roundRobin();
          List<List<Integer>> arrived =
              job.gather(
                  engine -> {
                    try (Shuffler shuffler =
                        engine.context().shuffler("t", partitions, ownership)) {
                      insertRows(engine, shuffler, rows);
                      shuffler.finish().await(PATIENCE);
                      return extractRows(shuffler);
                    }
                  });
          assertEachRowOnce(arrived, rows);
        }
      }
      assertThat(job.engines).allMatch(engine -> Job.outstanding(engine) == 0);
    }
  }

  @Test
  void fourShufflesRunAtOnceWhenRanksOpenThemInDifferentOrders() throws Exception {
    try (Job job = new Job(3)) {
      List<List<List<Integer>>> arrived =
          job.gather(
              engine -> {
                Shuffler[] shufflers = new Shuffler[4];
                for (int i = 0; i < 4; i++) {
                  int which = engine.rank() == 1 ? 3 - i : (i + engine.rank()) % 4;
                  shufflers[which] = engine.context().shuffler("table-" + which, 5 + which);
                  insertRows(engine, shufflers[which], 20_000 + which);
                  shufflers[which].finish();
                }
                List<List<Integer>> rows = new ArrayList<>();
                for (Shuffler shuffler : shufflers) {
                  shuffler.finish().await(PATIENCE);
                  rows.add(extractRows(shuffler));
                  shuffler.close();
                }
                return rows;
              });
      for (int i = 0; i < 4; i++) {
        int which = i;
        assertEachRowOnce(arrived.stream().map(rows -> rows.get(which)).toList(), 20_000 + which);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void chunksOfEverySizeArriveWholeInOrderAndAreCountedExactly(boolean checksums) throws Exception {
    int[] sizes = {0, 1, 1023, 16_384, 16_385, 300_000, 1 << 20, (1 << 20) + 1, 2 << 20, 7};
    long total = IntStream.of(sizes).sum();
    try (Job job = new Job(2, options -> options.checksums(checksums))) {
      job.run(
          engine -> {
            int peer = 1 - engine.rank();
            List<Integer> seeds = new ArrayList<>();
            try (Shuffler shuffler = engine.context().shuffler("sizes", 2)) {
              for (int i = 0; i < sizes.length; i++) {
                shuffler.insert(peer, Job.chunk(engine, i, sizes[i]));
              }
              shuffler.finish().await(PATIENCE);
              Snapshot window = engine.statistics().snapshot();
              for (String name : List.of("shuffle-payload-send", "shuffle-payload-recv")) {
                assertThat(window.get(name).count()).isEqualTo(sizes.length);
                assertThat(window.get(name).sum()).isEqualTo(total);
              }
              assertThat(window.get("peer-send").sum()).isEqualTo(total);
              assertThat(window.get("eager-sends").sum()).isEqualTo(5);
              assertThat(window.get("rendezvous-sends").sum()).isEqualTo(5);
              assertThat(window.get("shuffle-partition-size").max()).isEqualTo(total);
              assertThat(window.get("shuffle-payload-local").count()).isZero();
              shuffler.extract(
                  engine.rank(),
                  chunk -> {
                    assertThat(chunk.source()).isEqualTo(peer);
                    assertThat(chunk.payload().size()).isEqualTo(sizes[seeds.size()]);
                    seeds.add(Job.seedOf(chunk));
                  });
            }
            assertThat(seeds).isEqualTo(IntStream.range(0, sizes.length).boxed().toList());
          });
    }
  }

  @Test
  void theLargestMetadataTravelsThroughTheSmallestStagingBuffer() throws Exception {
    byte[] metadata = Job.bytes(3, 65_535);
    try (Job job = new Job(2, options -> options.memoryLimit(1040 << 10))) {
      job.run(
          engine -> {
            try (Shuffler shuffler = engine.context().shuffler("metadata", 2)) {
              Buffer payload = engine.bufferResource().copyOf(Job.bytes(4, 50_000));
              shuffler.insert(1 - engine.rank(), Chunk.of(metadata, payload));
              shuffler.finish().await(PATIENCE);
              List<byte[]> got = new ArrayList<>();
              shuffler.extract(
                  engine.rank(),
                  chunk ->
                      Collections.addAll(got, chunk.metadata(), chunk.payload().toByteArray()));
              assertThat(got).containsExactly(metadata, Job.bytes(4, 50_000));
            }
          });
    }
  }

  @Test
  void chunksCanBeConsumedBeforeTheSenderFinishes() throws Exception {
    try (Job job = new Job(2);
        Shuffler sender = job.rank(0).context().shuffler("stream", 2);
        Shuffler receiver = job.rank(1).context().shuffler("stream", 2)) {
      List<Integer> seeds = new ArrayList<>();
      sender.insert(1, Job.chunk(job.rank(0), 7, 100));
      assertThat(receiver.consume(chunk -> seeds.add(Job.seedOf(chunk)), PATIENCE)).isTrue();
      assertThat(seeds).containsExactly(7);

      sender.insert(1, Job.chunk(job.rank(0), 8, 100));
      sender.finish();
      CompletableFuture<Void> done = receiver.finish().stage().toCompletableFuture();
      while (receiver.consume(chunk -> seeds.add(Job.seedOf(chunk)), PATIENCE)) {
        assertThat(seeds).isSorted();
      }
      done.get(60, TimeUnit.SECONDS);
      sender.finish().await(PATIENCE);
      assertThat(seeds).containsExactly(7, 8);
    }
  }

  @Test
  void anInsertThatRacesFinishIsDeliveredOrRefused() throws Exception {
    try (Job job = new Job(2)) {
      for (int round = 0; round < 20; round++) {
        Shuffler sender = job.rank(0).context().shuffler("race", 2);
        Shuffler receiver = job.rank(1).context().shuffler("race", 2);
        AtomicInteger accepted = new AtomicInteger();
        CountDownLatch underWay = new CountDownLatch(30);
        List<Thread> inserters = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
          inserters.add(
              new Thread(() -> insertUntilRefused(job.rank(0), sender, accepted, underWay)));
          inserters.get(i).start();
        }
        underWay.await();
        receiver.finish();
        sender.finish().await(PATIENCE);
        receiver.finish().await(PATIENCE);
        for (Thread inserter : inserters) {
          inserter.join();
        }
        AtomicInteger arrived = new AtomicInteger();
        receiver.extract(1, chunk -> arrived.incrementAndGet());
        assertThat(arrived.get()).isEqualTo(accepted.get());
        sender.close();
        receiver.close();
      }
      assertThat(job.engines).allMatch(engine -> Job.outstanding(engine) == 0);
    }
  }

  @Test
  void aUsersOwnMemoryIsSentAndThenHandedBack() throws Exception {
    try (Job job = new Job(2)) {
      CountDownLatch released = new CountDownLatch(1);
      List<List<byte[]>> got =
          job.gather(
              engine -> {
                List<byte[]> payloads = new ArrayList<>();
                try (Shuffler shuffler = engine.context().shuffler("own", 3, (p, all, n) -> 1)) {
                  if (engine.rank() == 0) {
                    ByteBuffer own = ByteBuffer.allocateDirect(70_000).put(0, Job.bytes(1, 70_000));
                    shuffler.insert(
                        2, Chunk.of(engine.bufferResource().wrap(own, released::countDown)));
                  }
                  shuffler.finish().await(PATIENCE);
                  for (int partition : shuffler.localPartitions()) {
                    shuffler.extract(
                        partition, chunk -> payloads.add(chunk.payload().toByteArray()));
                  }
                }
                return payloads;
              });
      assertThat(got.get(0)).isEmpty();
      assertThat(got.get(1)).containsExactly(Job.bytes(1, 70_000));
      assertThat(released.await(60, TimeUnit.SECONDS)).isTrue();
    }
  }

  @Test
  void contiguousOwnershipDoesNotOverflow() {
    assertThat(Ownership.contiguous().owner((1 << 24) - 1, 1 << 24, 1000)).isEqualTo(999);
  }

  @Test
  void misuseIsRefusedByNameAndLeaksNothing() throws Exception {
    try (Job job = new Job(2);
        Shuffler shuffler = job.rank(0).context().shuffler("orders", 4)) {
      Engine engine = job.rank(0);
      assertThatThrownBy(() -> shuffler.insert(4, Job.chunk(engine, 0, 10)))
          .hasMessageContaining("partitions 0 to 3, not 4");
      assertThatThrownBy(() -> shuffler.insert(1, Job.chunk(engine, 0, 3 << 20)))
          .hasMessageContaining("3145728 bytes")
          .hasMessageContaining("memory limit of at least");
      assertThatThrownBy(() -> shuffler.insert(1, Job.chunk(job.rank(1), 0, 10)))
          .hasMessageContaining("not from this engine");
      assertThatThrownBy(() -> shuffler.extract(0, chunk -> {})).hasMessageContaining("not ended");
      assertThatThrownBy(() -> shuffler.extract(1, chunk -> {}))
          .hasMessageContaining("belongs to rank 1");
      assertThatThrownBy(() -> engine.context().shuffler("x", 2, (p, all, n) -> 2))
          .hasMessageContaining("the ranks are 0 to 1");
      assertThatThrownBy(() -> engine.context().shuffler("", 2)).hasMessageContaining("1 to 256");
      assertThatThrownBy(() -> engine.context().shuffler("x", 0)).hasMessageContaining("not 0");
      assertThat(shuffler.consume(chunk -> {}, Duration.ZERO)).isTrue();
      assertThat(job.engines).allMatch(each -> Job.outstanding(each) == 0);
    }
  }

  private static void insertUntilRefused(
      Engine engine, Shuffler shuffler, AtomicInteger accepted, CountDownLatch underWay) {
    try {
      while (true) {
        shuffler.insert(1, Job.chunk(engine, 1, 8));
        accepted.incrementAndGet();
        underWay.countDown();
      }
    } catch (IllegalStateException | InterruptedException refused) {
      assertThat(refused).hasMessageContaining("after finish()");
    }
  }

  /** Rows are numbers, dealt out to the ranks, and belong to partition {@code row % partitions}. */
  private static void insertRows(Engine engine, Shuffler shuffler, int rows) throws Exception {
    int partitions = shuffler.partitions();
    for (int from = 1000 * engine.rank(); from < rows; from += 1000 * engine.ranks()) {
      for (int partition = 0; partition < partitions; partition++) {
        int wanted = partition;
        int[] some =
            IntStream.range(from, Math.min(rows, from + 1000))
                .filter(row -> row % partitions == wanted)
                .toArray();
        Buffer buffer = engine.bufferResource().allocate(some.length * Integer.BYTES);
        buffer.byteBuffer().asIntBuffer().put(some);
        shuffler.insert(partition, Chunk.of(buffer));
      }
    }
  }

  private static List<Integer> extractRows(Shuffler shuffler) throws InterruptedException {
    List<Integer> rows = new ArrayList<>();
    for (int partition : shuffler.localPartitions()) {
      shuffler.extract(
          partition,
          chunk -> {
            for (ByteBuffer bytes = chunk.payload().byteBuffer(); bytes.hasRemaining(); ) {
              int row = bytes.getInt();
              rows.add(row % shuffler.partitions() == partition ? row : -1);
            }
          });
    }
    return rows;
  }

  private static void assertEachRowOnce(List<List<Integer>> byRank, int rows) {
    int[] all = byRank.stream().flatMap(List::stream).mapToInt(row -> row).sorted().toArray();
    assertThat(all).isEqualTo(IntStream.range(0, rows).toArray());
  }
}
