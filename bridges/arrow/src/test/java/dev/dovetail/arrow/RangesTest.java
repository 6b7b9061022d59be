package dev.dovetail.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.Engine;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RangesTest extends SharedRanks {
  RangesTest() {
    super(3, 8 << 20);
  }

  static Stream<Field> orderedTypes() {
    return Fields.everyType().stream()
        .filter(
            field ->
                field.getChildren().isEmpty() && !(field.getType() instanceof ArrowType.Interval));
  }

  /** Reads the cells as {@link Cells} spells them, with none of the bridge's code. */
  private static Comparator<String> order(ArrowType type, SortKey key) {
    Comparator<String> values =
        switch (type.getTypeID()) {
          case Null,
              Bool,
              FixedSizeBinary,
              Utf8,
              LargeUtf8,
              Utf8View,
              Binary,
              LargeBinary,
              BinaryView ->
              Comparator.comparing(cell -> cell.replace("'", ""));
          case FloatingPoint ->
              Comparator.comparingDouble(
                  cell -> {
                    long bits = number(cell, true).longValue();
                    return 0.0
                        + (cell.length() == 16
                            ? Double.longBitsToDouble(bits)
                            : cell.length() == 8
                                ? Float.intBitsToFloat((int) bits)
                                : Float16.toFloat((short) bits));
                  });
          default ->
              Comparator.comparing(
                  cell ->
                      number(
                          cell, !(type instanceof ArrowType.Int integer) || integer.getIsSigned()));
        };
    return Comparator.comparing((String cell) -> cell.equals("null") != key.nullsFirst())
        .thenComparing(
            (a, b) ->
                a.equals("null")
                    ? 0
                    : key.descending() ? values.compare(b, a) : values.compare(a, b));
  }

  private static BigInteger number(String littleEndian, boolean signed) {
    byte[] bytes = HexFormat.of().parseHex(littleEndian);
    byte[] reversed = new byte[bytes.length];
    IntStream.range(0, bytes.length).forEach(i -> reversed[i] = bytes[bytes.length - 1 - i]);
    return signed ? new BigInteger(reversed) : new BigInteger(1, reversed);
  }

  @ParameterizedTest
  @MethodSource("orderedTypes")
  void everyRowOfAPartitionSortsBeforeThoseOfTheNext(Field type) throws Exception {
    for (int variant = 0; variant < 8; variant++) {
      SortKey first = new SortKey("k", (variant & 1) != 0, (variant & 2) != 0);
      SortKey second = new SortKey("text", (variant & 2) != 0, (variant & 1) == 0);
      SortKey[] keys = variant < 4 ? new SortKey[] {first} : new SortKey[] {first, second};
      Comparator<List<String>> byFirst =
          Comparator.comparing(row -> row.get(0), order(type.getType(), first));
      Comparator<List<String>> order =
          variant < 4
              ? byFirst
              : byFirst.thenComparing(row -> row.get(1), order(Fields.TEXT, second));

      List<List<List<String>>> partitions =
          ranks.each(engine -> sort(engine, type, keys)).stream()
              .flatMap(List::stream)
              .filter(rows -> !rows.isEmpty())
              .toList();

      assertThat(partitions.stream().mapToInt(List::size).sum()).isEqualTo(3 * 400);
      assertThat(partitions.size())
          .isGreaterThan(variant < 4 && type.getType() instanceof ArrowType.Null ? 0 : 1);
      for (int i = 1; i < partitions.size(); i++) {
        assertThat(
                order.compare(
                    Collections.max(partitions.get(i - 1), order),
                    Collections.min(partitions.get(i), order)))
            .as("%s, partition %s", List.of(keys), i)
            .isNegative();
      }
    }
  }

  /** The sample is of other rows than those that are shuffled. */
  private List<List<List<String>>> sort(Engine engine, Field type, SortKey[] keys)
      throws InterruptedException {
    RangeSampler sampler = new RangeSampler(17, keys);
    try (var random = new RandomVectors(allocator, engine.rank() + 10L);
        var sampled =
            VectorSchemaRoot.of(
                random.vector(type, 60), random.vector(Fields.field("text", Fields.TEXT), 60))) {
      sampler.add(sampled, random.dictionaries);
    }
    Partitioning ranges = sampler.gather(engine.context(), "ranges");
    try (var random = new RandomVectors(allocator, engine.rank());
        var rows =
            VectorSchemaRoot.of(
                random.vector(type, 400), random.vector(Fields.field("text", Fields.TEXT), 400));
        ArrowShuffler shuffler =
            shuffle(engine, rows, ranges)
                .dictionaries(random.dictionaries)
                .nameKeys()
                .open("rows")) {
      shuffler.insert(rows, random.dictionaries);
      shuffler.finish().await();
      List<List<List<String>>> partitions = new ArrayList<>();
      for (int partition : shuffler.localPartitions()) {
        List<List<String>> arrived = new ArrayList<>();
        shuffler.extract(
            partition,
            batch -> {
              assertThat(ranges.partitionsOf(batch.root(), batch.dictionaries()))
                  .containsOnly(partition);
              arrived.addAll(Cells.rows(batch.root(), batch.dictionaries()));
            });
        partitions.add(arrived);
      }
      return partitions;
    }
  }

  private Partitioning ranges(int partitions, SortKey key, IntFunction<VectorSchemaRoot> byRank)
      throws Exception {
    return ranks
        .each(
            engine -> {
              RangeSampler sampler = new RangeSampler(partitions, key);
              try (VectorSchemaRoot rows = byRank.apply(engine.rank())) {
                if (rows != null) {
                  sampler.add(rows);
                }
              }
              return sampler.gather(engine.context(), "ranges");
            })
        .get(0);
  }

  private static Collection<Long> sizes(int[] partitions) {
    return Arrays.stream(partitions)
        .boxed()
        .collect(Collectors.groupingBy(partition -> partition, Collectors.counting()))
        .values();
  }

  @Test
  void rangesAreEvenForSortedInputOfUnevenRanks() throws Exception {
    long[] ends = {0, 20_000, 400_000};
    Partitioning ranges =
        ranges(
            16,
            SortKey.ascending("customer"),
            rank ->
                rank == 2 ? null : batch(LongStream.range(ends[rank], ends[rank + 1]).toArray()));

    try (VectorSchemaRoot all = batch(LongStream.range(0, 400_000).toArray())) {
      assertThat(ranges.partitionsOf(all)).isSorted();
      assertThat(sizes(ranges.partitionsOf(all)))
          .hasSize(16)
          .allMatch(rows -> rows > 21_000 && rows < 29_000);
    }
  }

  @Test
  void aHotKeyTakesOneRangeAndLongTextsWithOneBeginningAreStillSplit() throws Exception {
    List<String> names =
        IntStream.range(0, 8000)
            .mapToObj(i -> "https://example.org/customers/%07d".formatted(Math.max(i, 4000)))
            .toList();
    Partitioning ranges =
        ranges(
            5,
            SortKey.ascending("name"),
            rank -> VectorSchemaRoot.of(Batches.texts(allocator, "name", names)));

    try (VectorSchemaRoot all = VectorSchemaRoot.of(Batches.texts(allocator, "name", names))) {
      assertThat(ranges.partitionsOf(all)).isSorted();
      assertThat(sizes(ranges.partitionsOf(all)))
          .hasSize(5)
          .filteredOn(rows -> rows > 1100)
          .singleElement()
          .matches(rows -> rows > 4000 && rows < 4010);
    }
  }

  @Test
  void bothZerosAreEqualAndNanIsAboveAllElse() throws Exception {
    double[] values = {
      Double.NEGATIVE_INFINITY,
      -1,
      -0.0,
      0.0,
      Double.MIN_VALUE,
      Double.POSITIVE_INFINITY,
      Double.NaN,
      Double.longBitsToDouble(-1)
    };
    IntFunction<VectorSchemaRoot> rows =
        rank -> {
          Float8Vector vector = new Float8Vector("x", allocator);
          IntStream.range(0, values.length).forEach(row -> vector.setSafe(row, values[row]));
          vector.setValueCount(values.length);
          return VectorSchemaRoot.of(vector);
        };

    try (VectorSchemaRoot all = rows.apply(0)) {
      assertThat(ranges(100, SortKey.ascending("x"), rows).partitionsOf(all))
          .containsExactly(0, 1, 2, 2, 3, 4, 5, 5);
    }
  }

  @Test
  void keysWithoutAnOrderOrOfAnotherTypeAreRefusedByName() throws Exception {
    try (var random = new RandomVectors(allocator, 1);
        var lists =
            VectorSchemaRoot.of(
                random.vector(
                    Fields.field("k", new ArrowType.List(), Fields.field("item", Fields.INT)), 3));
        var texts = VectorSchemaRoot.of(Batches.texts(allocator, "customer", List.of("a")))) {
      assertThatThrownBy(() -> new RangeSampler(2, SortKey.ascending("k")).add(lists))
          .hasMessageContainingAll("\"k\"", "has no order");
      assertThatThrownBy(
              () ->
                  ranges(2, SortKey.ascending("customer"), rank -> batch(1, 2)).partitionsOf(texts))
          .hasMessage("column \"customer\" holds bytes, but was sampled as integers");
      assertThat(ranges(2, SortKey.ascending("customer"), rank -> null).partitionsOf(texts))
          .containsExactly(0);
    }
    assertThatThrownBy(
            () ->
                ranks.each(
                    engine ->
                        new RangeSampler(2, new SortKey("k", engine.rank() == 1, false))
                            .gather(engine.context(), "ranges")))
        .hasMessageContaining("other keys, directions or partitions");
  }
}
