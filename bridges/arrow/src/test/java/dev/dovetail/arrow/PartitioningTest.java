package dev.dovetail.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.dovetail.buffer.Reservation;
import dev.dovetail.engine.Query;
import dev.dovetail.profile.RunReport;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitioningTest extends SharedRanks {
  PartitioningTest() {
    super(4, 4 << 20);
  }

  private static long[] halfHot(int rank) {
    SplittableRandom random = new SplittableRandom(rank);
    return LongStream.range(0, 100_000)
        .map(row -> row % 2 == 0 ? 42 : random.nextInt(1000, 6000))
        .toArray();
  }

  @Test
  void aSeedSpreadsAPartAgainAndTheDefaultIsThePublishedHash() {
    Partitioning first = Partitioning.byHash(8, "customer");
    try (VectorSchemaRoot all = batch(LongStream.range(0, 8000).toArray())) {
      int[] partitions = first.partitionsOf(all);
      assertThat(Partitioning.byHash(64, "customer").partitionsOf(all)[42]).isEqualTo(47);
      try (VectorSchemaRoot part =
          batch(LongStream.range(0, 8000).filter(key -> partitions[(int) key] == 3).toArray())) {
        assertThat(first.withSeed(0).partitionsOf(part)).containsOnly(3);
        assertThat(first.withSeed(1).partitionsOf(part)).containsOnly(0, 1, 2, 3, 4, 5, 6, 7);
      }
    }
  }

  @Test
  void theCallerGivesPartitionsAndTheirOwners() throws Exception {
    var none = new MapDictionaryProvider();
    List<Map<Integer, List<Long>>> received =
        ranks.each(
            engine -> {
              try (VectorSchemaRoot rows = batch(1, 2, 3);
                  ArrowShuffler shuffler =
                      shuffle(engine, rows, Partitioning.byCaller(3))
                          .ownership((partition, partitions, count) -> 3 - partition)
                          .open("rows")) {
                if (engine.rank() == 0) {
                  assertThatThrownBy(() -> shuffler.insert(rows))
                      .hasMessageContaining("give each batch's or row's partition");
                  assertThatThrownBy(() -> shuffler.insert(rows, none, new int[] {0, 3, 0}))
                      .hasMessageContaining("0 to 2, not 3");
                  assertThatThrownBy(() -> shuffler.insert(rows, none, new int[] {0}))
                      .hasMessageContaining("3 rows");
                  shuffler.insert(rows, none, new int[] {2, 0, 2, -1});
                  shuffler.insert(rows, none, 1);
                  await().until(() -> shuffler.tryInsert(rows, none, new int[] {0, 0, 1}));
                }
                return Batches.drain(shuffler);
              }
            });

    assertThat(received)
        .containsExactly(
            Map.of(),
            Map.of(2, List.of(1L, 3L)),
            Map.of(1, List.of(1L, 2L, 3L, 3L)),
            Map.of(0, List.of(2L, 1L, 2L)));
  }

  @Test
  void aBroadcastLargerThanTheBudgetReachesEveryRankInOneOrder() throws Exception {
    List<Long> all = LongStream.range(0, 800_000).boxed().toList();
    ranks.each(
        engine -> {
          long spilled = engine.bufferResource().usage().spilledBytes();
          try (VectorSchemaRoot rows =
                  batch(
                      LongStream.range(200_000L * engine.rank(), 200_000L * (engine.rank() + 1))
                          .toArray());
              ArrowShuffler shuffler =
                  shuffle(engine, rows, Partitioning.broadcast()).open("rows")) {
            shuffler.insert(rows);
            assertThat(Batches.drain(shuffler).equals(Map.of(0, all))).isTrue();
            assertThat(shuffler.gatherStatistics().rows(0)).isEqualTo(800_000);
          }
          return assertThat(engine.bufferResource().usage().spilledBytes()).isGreaterThan(spilled);
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRefusedBatchLeavesNoTraceAndEveryAcceptedOneArrives(boolean broadcast) throws Exception {
    List<Integer> received =
        ranks.each(
            engine -> {
              try (VectorSchemaRoot rows = batch(LongStream.range(0, 10_000).toArray());
                  VectorSchemaRoot large = batch(new long[200_000]);
                  ArrowShuffler shuffler =
                      (broadcast
                              ? shuffle(engine, rows, Partitioning.broadcast())
                              : shuffle(engine, rows, Partitioning.byHash(4, "customer"))
                                  .sketchKeys())
                          .open("rows")) {
                try (Reservation all = engine.bufferResource().overbook(4 << 20)) {
                  assertThat(all.overbooked()).isPositive();
                  assertThat(shuffler.tryInsert(rows)).isFalse();
                }
                assertThatThrownBy(() -> shuffler.tryInsert(large))
                    .hasMessageContaining("over a quarter of the memory limit");
                for (int accepted = 0;
                    accepted < 60;
                    accepted += shuffler.tryInsert(rows) ? 1 : 0) {
                  LockSupport.parkNanos(100_000);
                }
                int count = Batches.drain(shuffler).values().stream().mapToInt(List::size).sum();
                assertThat(shuffler.gatherStatistics().keys().map(KeyStatistics::rows))
                    .isEqualTo(broadcast ? Optional.empty() : Optional.of(2_400_000L));
                return count;
              }
            });

    assertThat(received.stream().mapToInt(count -> count).sum())
        .isEqualTo(broadcast ? 9_600_000 : 2_400_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 64})
  void aSkewedJoinIsEvenAndMatchesEveryRowOnce(int partitions) throws Exception {
    record Joined(long rows, long matches) {}
    List<Joined> joined =
        ranks.each(
            engine -> {
              try (VectorSchemaRoot orders = batch(halfHot(engine.rank()));
                  VectorSchemaRoot customers =
                      batch(
                          LongStream.range(0, 6000)
                              .filter(key -> key % 4 == engine.rank())
                              .toArray())) {
                KeySketch sketch = new KeySketch("customer");
                sketch.add(orders);
                KeyStatistics keys = sketch.gather(engine.context(), "keys");
                Partitioning hash = Partitioning.byHash(partitions, "customer").withSeed(5);
                try (ArrowShuffler left =
                        shuffle(engine, orders, hash.spreading(keys)).open("orders");
                    ArrowShuffler right =
                        shuffle(engine, customers, hash.repeating(keys)).open("customers")) {
                  left.insert(orders);
                  right.insert(customers);
                  Map<Integer, List<Long>> facts = Batches.drain(left);
                  long matches = 0;
                  for (var partition : Batches.drain(right).entrySet()) {
                    assertThat(partition.getValue()).doesNotHaveDuplicates();
                    matches +=
                        facts.get(partition.getKey()).stream()
                            .filter(new HashSet<>(partition.getValue())::contains)
                            .count();
                  }
                  return new Joined(facts.values().stream().mapToLong(List::size).sum(), matches);
                }
              }
            });

    assertThat(joined.stream().mapToLong(Joined::matches).sum()).isEqualTo(400_000);
    assertThat(joined).allMatch(rank -> rank.rows < 1.05 * 100_000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theVerdictNamesAHotKeyOnlyWhenAsked(boolean asked) throws Exception {
    RunReport report =
        ranks
            .each(
                engine -> {
                  try (Query query = engine.context().query("join");
                      VectorSchemaRoot orders = batch(halfHot(engine.rank()))) {
                    var builder =
                        shuffle(engine, orders, Partitioning.byHash(4, "customer"))
                            .context(query.context())
                            .sketchKeys();
                    try (ArrowShuffler shuffler =
                        (asked ? builder.nameKeys() : builder).open("orders")) {
                      shuffler.insert(orders);
                      Map<Integer, List<Long>> own = Batches.drain(shuffler);
                      ShuffleStatistics statistics = shuffler.gatherStatistics();
                      own.forEach(
                          (partition, rows) -> {
                            assertThat(statistics.rows(partition)).isEqualTo(rows.size());
                            assertThat((double) statistics.bytes(partition))
                                .isCloseTo(8.0 * rows.size(), withinPercentage(1));
                          });
                      assertThat(statistics.keys().orElseThrow().heaviest())
                          .extracting(KeyStatistics.HeavyKey::key)
                          .containsExactly("customer=42");
                    }
                    return query.gatherReport().await();
                  }
                })
            .get(0);

    assertThat(report.verdict().contains("key customer=42 is 50% of the rows"))
        .as(report.verdict())
        .isEqualTo(asked);
    assertThat(report.report().contains("customer=42")).isEqualTo(asked);
    assertThat(ranks.engines.get(0).statistics().lifetime().report()).doesNotContain("customer");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aQuerysSmallLimitMakesTheChunksSmaller(boolean broadcast) throws Exception {
    List<Integer> received =
        ranks.each(
            engine -> {
              try (Query query = engine.context().query("small", 200 << 10);
                  VectorSchemaRoot rows = batch(LongStream.range(0, 100_000).toArray());
                  ArrowShuffler shuffler =
                      shuffle(
                              engine,
                              rows,
                              broadcast
                                  ? Partitioning.broadcast()
                                  : Partitioning.byHash(4, "customer"))
                          .context(query.context())
                          .open("rows")) {
                shuffler.insert(rows);
                return Batches.drain(shuffler).values().stream().mapToInt(List::size).sum();
              }
            });

    assertThat(received.stream().mapToInt(count -> count).sum())
        .isEqualTo(broadcast ? 1_600_000 : 400_000);
  }

  @Test
  void aKeyWhoseOwnerChangesIsListedOnceAndBlamedOnNoRank() throws Exception {
    RunReport report =
        ranks
            .each(
                engine -> {
                  try (Query query = engine.context().query("twice");
                      VectorSchemaRoot orders = batch(halfHot(engine.rank()))) {
                    for (int owner : List.of(1, 2)) {
                      try (ArrowShuffler shuffler =
                          shuffle(engine, orders, Partitioning.byHash(1, "customer"))
                              .ownership((partition, partitions, count) -> owner)
                              .context(query.context())
                              .nameKeys()
                              .open("orders")) {
                        shuffler.insert(orders);
                        shuffler.finish().await();
                      }
                    }
                    return query.gatherReport().await();
                  }
                })
            .get(0);

    assertThat(report.report()).containsOnlyOnce("customer=42").contains("customer=42 (50%)");
  }

  @Test
  void sketchesOfOtherKeysAreRefused() throws Exception {
    assertThatThrownBy(
            () ->
                ranks.each(
                    engine ->
                        new KeySketch(engine.rank() == 0 ? "a" : "b")
                            .gather(engine.context(), "keys")))
        .hasMessageContainingAll("[a]", "[b]");
    KeyStatistics ofOne =
        ranks.each(engine -> new KeySketch("a").gather(engine.context(), "keys")).get(0);
    assertThatThrownBy(() -> Partitioning.byHash(4, "a", "b").spreading(ofOne))
        .hasMessageContaining("of 1 key columns");
  }

  @Test
  void ranksThatPlaceRowsDifferentlyAreFoundOut() {
    assertThatThrownBy(
            () ->
                ranks.each(
                    engine -> {
                      try (VectorSchemaRoot rows = batch(LongStream.range(0, 100).toArray());
                          ArrowShuffler shuffler =
                              shuffle(
                                      engine,
                                      rows,
                                      Partitioning.byHash(4, "customer")
                                          .withSeed(engine.rank() / 2))
                                  .open("rows")) {
                        shuffler.insert(rows);
                        return Batches.drain(shuffler);
                      }
                    }))
        .hasMessageContaining("another partitioning");
  }
}
