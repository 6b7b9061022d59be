package dev.dovetail.arrow;

import static dev.dovetail.arrow.Fields.INT;
import static dev.dovetail.arrow.Fields.LONG;
import static dev.dovetail.arrow.Fields.TEXT;
import static dev.dovetail.arrow.Fields.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.buffer.Reservation;
import dev.dovetail.engine.Engine;
import dev.dovetail.profile.RunReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.UuidVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.extension.UuidType;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ArrowShufflerTest {
  private final BufferAllocator allocator = new RootAllocator();
  private Ranks ranks;
  private Engine first;
  private Engine second;

  @BeforeEach
  void start() throws Exception {
    ranks = new Ranks(2, 4 << 20);
    first = ranks.engines.get(0);
    second = ranks.engines.get(1);
  }

  @AfterEach
  void stop() {
    ranks.close();
    allocator.close();
  }

  @Test
  void aBatchLargerThanTheBudgetIsSplitAndKeepsItsOrder() throws Exception {
    List<Long> arrived = new ArrayList<>();
    try (VectorSchemaRoot root = longs(LongStream.range(0, 700_000).toArray());
        ArrowShuffler owner = open(first, root);
        ArrowShuffler sender = open(second, root)) {
      sender.insert(root);
      finish(owner, sender);
      owner.extract(
          0,
          batch -> {
            assertThat(batch.source()).isEqualTo(1);
            var keys = (BigIntVector) batch.root().getVector("k");
            for (int row = 0; row < keys.getValueCount(); row++) {
              arrived.add(keys.get(row));
            }
          });
    }
    assertThat(arrived.equals(LongStream.range(0, 700_000).boxed().toList())).isTrue();
    assertThat(second.statistics().snapshot().get("shuffle-payload-send").max())
        .isBetween(first.context().maxChunkBytes() / 2L, (long) first.context().maxChunkBytes());
  }

  @Test
  void aCancelEndsAnInsertThatWaitsForMemory() throws Exception {
    try (VectorSchemaRoot root = longs(7, 8);
        ArrowShuffler owner = open(first, root);
        ArrowShuffler sender = open(second, root);
        Reservation all = second.bufferResource().overbook(4 << 20)) {
      assertThat(all.overbooked()).isPositive();
      FutureTask<Void> insert =
          new FutureTask<>(
              () -> {
                sender.insert(root);
                return null;
              });
      Thread inserter = new Thread(insert);
      inserter.start();
      await().until(() -> inserter.getState() == Thread.State.TIMED_WAITING);

      owner.cancel("the query was killed");

      assertThatThrownBy(insert::get).cause().hasMessageContaining("the query was killed");
    }
  }

  @Test
  void theCallSiteIsTheUsersLine() throws Exception {
    try (VectorSchemaRoot root = longs(7, 8);
        ArrowShuffler owner = open(first, root);
        ArrowShuffler sender = open(second, root)) {
      finish(owner, sender);
    }

    assertThat(RunReport.of(List.of(first.report())).operations().get(0).callSite())
        .contains("ArrowShufflerTest.java:");
  }

  @Test
  void aTransferredVectorHoldsItsChunkUntilItIsClosed() throws Exception {
    List<FieldVector> lent = new ArrayList<>();
    try (VectorSchemaRoot root = longs(7, 8);
        BigIntVector kept = new BigIntVector("kept", allocator)) {
      try (ArrowShuffler owner = open(first, root);
          ArrowShuffler sender = open(second, root)) {
        sender.insert(root);
        finish(owner, sender);
        owner.extract(
            0,
            batch -> {
              lent.add(batch.root().getVector(0));
              lent.get(0).makeTransferPair(kept).transfer();
            });
      }
      assertThat(kept.get(1)).isEqualTo(8);
      assertThat(lent.get(0).getValueCapacity()).isZero();
      assertThat(first.bufferResource().usage().outstandingBytes()).isPositive();
      var memory = kept.getDataBuffer();
      kept.clear();
      assertThatIllegalStateException().isThrownBy(() -> memory.getLong(0));
    }
  }

  @Test
  void batchesCanBeConsumedBeforeTheShuffleFinishes() throws Exception {
    List<Integer> rows = new ArrayList<>();
    try (VectorSchemaRoot root = longs(1, 2, 3);
        ArrowShuffler owner = open(first, root);
        ArrowShuffler sender = open(second, root)) {
      sender.insert(root);
      while (rows.isEmpty()) {
        owner.consume(batch -> rows.add(batch.root().getRowCount()), Duration.ofMillis(50));
      }
      finish(owner, sender);
    }
    assertThat(rows).containsExactly(3);
  }

  @Test
  void severalThreadsInsertAtOnce() throws Exception {
    LongAdder rows = new LongAdder();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (VectorSchemaRoot like = longs();
        ArrowShuffler owner = open(first, like);
        ArrowShuffler sender = open(second, like)) {
      Callable<Void> insert =
          () -> {
            try (VectorSchemaRoot root = longs(new long[5000])) {
              sender.insert(root);
            }
            return null;
          };
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(40, insert))) {
        done.get();
      }
      finish(owner, sender);
      owner.extract(0, batch -> rows.add(batch.root().getRowCount()));
    } finally {
      threads.shutdown();
    }
    assertThat(rows.sum()).isEqualTo(200_000);
  }

  @Test
  void anExtensionTypeArrivesAsItself() throws Exception {
    UUID id = new UUID(1, 2);
    List<Object> arrived = new ArrayList<>();
    Schema schema = new Schema(List.of(field("k", UuidType.INSTANCE)));
    try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator);
        ArrowShuffler owner = open(first, root);
        ArrowShuffler sender = open(second, root)) {
      ((UuidVector) root.getVector(0)).setSafe(0, id);
      root.setRowCount(1);
      sender.insert(root);
      finish(owner, sender);
      owner.extract(0, batch -> arrived.add(batch.root().getVector(0).getObject(0)));
    }
    assertThat(arrived).containsExactly(id);
  }

  @Test
  void aConsumerThatThrowsLeaksNothing() throws Exception {
    try (VectorSchemaRoot root = longs(1);
        ArrowShuffler owner = open(first, root);
        ArrowShuffler sender = open(second, root)) {
      sender.insert(root);
      finish(owner, sender);
      assertThatThrownBy(() -> owner.extract(0, batch -> Integer.parseInt("mine")))
          .isInstanceOf(NumberFormatException.class);
    }
    ranks.awaitNothingOutstanding();
  }

  @Test
  void columnsThatShareADictionaryEachGetTheEntriesTheyUseInOrder() throws Exception {
    var encoding = new DictionaryEncoding(0, true, null);
    List<String> entries = new ArrayList<>();
    try (var sizes = new MapDictionaryProvider();
        VectorSchemaRoot root =
            VectorSchemaRoot.of(
                Vectors.indices(allocator, "k", encoding, 2, 0),
                Vectors.indices(allocator, "other", encoding, 1, 1))) {
      sizes.put(new Dictionary(Vectors.texts(allocator, TEXT, "S", "M", "L"), encoding));
      try (ArrowShuffler owner = builder(first, root).dictionaries(sizes).open("rows");
          ArrowShuffler sender = builder(second, root).dictionaries(sizes).open("rows")) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> sender.insert(root))
            .withMessageContaining("needs dictionary 0");
        sender.insert(root, sizes);
        finish(owner, sender);
        owner.extract(
            0,
            batch -> {
              assertThat(Cells.rows(batch.root(), batch.dictionaries()))
                  .isEqualTo(Cells.rows(root, sizes));
              for (Field field : batch.root().getSchema().getFields()) {
                long id = field.getDictionary().getId();
                entries.add(batch.dictionaries().lookup(id).getVector().toString());
              }
            });
      }
      assertThatIllegalArgumentException()
          .isThrownBy(() -> open(first, root))
          .withMessageContaining("Builder.dictionaries");
    }
    assertThat(entries).containsExactly("[S, L]", "[M]");
  }

  @Test
  void aWrongOrInvalidBatchIsRefusedAndTheShuffleGoesOn() throws Exception {
    List<Integer> rows = new ArrayList<>();
    try (VectorSchemaRoot root = VectorSchemaRoot.of(Vectors.texts(allocator, TEXT, "a", "b"));
        VectorSchemaRoot numbers = longs(1);
        VectorSchemaRoot renamed =
            VectorSchemaRoot.of(Vectors.integers(allocator, field("j", INT)));
        ArrowShuffler owner = open(first, root);
        ArrowShuffler sender = open(second, root)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sender.insert(numbers))
          .withMessageContainingAll("\"k\"", "Int(64, true)", "Utf8");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sender.insert(renamed))
          .withMessageContainingAll("[j]", "[k]");
      root.getVector(0).getOffsetBuffer().setInt(4, 1 << 30);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sender.insert(root))
          .withMessageContaining("offset of row 1 is out of bounds");
      root.getVector(0).getOffsetBuffer().setInt(4, 1);
      sender.insert(root);
      finish(owner, sender);
      owner.extract(0, batch -> rows.add(batch.root().getRowCount()));
    }
    assertThat(rows).containsExactly(2);
  }

  @Test
  void aRowLargerThanAChunkFailsTheShuffleOnEveryRank() throws Exception {
    String large = "x".repeat(first.context().maxChunkBytes());
    try (VectorSchemaRoot root = VectorSchemaRoot.of(Vectors.texts(allocator, TEXT, "a", large));
        ArrowShuffler owner = open(first, root);
        ArrowShuffler sender = open(second, root)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sender.insert(root))
          .withMessageContaining("the largest chunk is " + large.length());
      assertThatThrownBy(() -> owner.finish().await()).hasMessageContaining("a row takes");
    }
  }

  @Test
  void ranksThatDisagreeAboutTheColumnsAreTold() throws Exception {
    try (VectorSchemaRoot numbers = longs(1);
        VectorSchemaRoot texts = VectorSchemaRoot.of(Vectors.texts(allocator, TEXT));
        ArrowShuffler owner = open(first, texts);
        ArrowShuffler sender = open(second, numbers)) {
      sender.insert(numbers);
      finish(owner, sender);
      assertThatIllegalStateException()
          .isThrownBy(() -> owner.extract(0, batch -> {}))
          .withMessageContaining("rank 1 opened it with other columns");
    }
  }

  @Test
  void unknownKeysAndTypesAreRefusedByName() {
    var union = field("u", new ArrowType.Union(UnionMode.Dense, new int[] {0}), field("a", INT));
    var runs = field("k", new ArrowType.RunEndEncoded(), field("ends", INT), field("values", INT));
    assertRefused("no column is named \"k\"; the columns are K", field("K", INT));
    assertRefused("ambiguous", field("k", INT), field("k", INT));
    assertRefused("\"k.u\" has the type union", field("k", new ArrowType.Struct(), union));
    assertRefused("\"k\" has the type run-end encoded", runs);
  }

  private void assertRefused(String message, Field... fields) {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                ArrowShuffler.builder(first, new Schema(List.of(fields)), allocator)
                    .keys("k")
                    .open("rows"))
        .withMessageContaining(message);
  }

  private VectorSchemaRoot longs(long... values) {
    return VectorSchemaRoot.of(Vectors.integers(allocator, field("k", LONG), values));
  }

  private ArrowShuffler.Builder builder(Engine engine, VectorSchemaRoot like) {
    return ArrowShuffler.builder(engine, like.getSchema(), allocator).keys("k").partitions(1);
  }

  private ArrowShuffler open(Engine engine, VectorSchemaRoot like) {
    return builder(engine, like).open("rows");
  }

  private static void finish(ArrowShuffler one, ArrowShuffler other) throws InterruptedException {
    var started = one.finish();
    other.finish().await();
    started.await();
  }
}
