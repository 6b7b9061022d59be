package dev.dovetail.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dovetail.profile.internal.keys.KeyNames;
import dev.dovetail.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeySketchTest extends SharedRanks {
  KeySketchTest() {
    super(3, 8 << 20);
  }

  /** Deals runs of the keys out to the ranks, and compares the merged sketch with exact counts. */
  private void assertClose(
      List<String> keys,
      IntFunction<VectorSchemaRoot> runs,
      int runCount,
      UnaryOperator<String> spelling)
      throws Exception {
    KeyStatistics statistics =
        ranks
            .each(
                engine -> {
                  KeySketch sketch = new KeySketch("customer");
                  for (int run = engine.rank(); run < runCount; run += 3) {
                    try (VectorSchemaRoot rows = runs.apply(run)) {
                      sketch.add(rows);
                    }
                  }
                  return sketch.gather(engine.context(), "keys");
                })
            .get(1);

    Map<String, Long> exact =
        keys.stream().collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    assertThat(statistics.rows()).isEqualTo(keys.size());
    assertThat((double) statistics.distinct()).isCloseTo(exact.size(), withinPercentage(3));
    exact.forEach(
        (key, rows) -> {
          if (rows >= 0.01 * keys.size()) {
            assertThat(statistics.heaviest())
                .as(key)
                .anyMatch(
                    heavy ->
                        heavy.key().equals("customer=" + spelling.apply(key))
                            && Math.abs(heavy.rows() - rows) <= heavy.errorRows());
          }
        });
    assertThat(statistics.heaviest()).allMatch(heavy -> heavy.errorRows() <= 0.033 * keys.size());
  }

  private void assertClose(long[] keys) throws Exception {
    assertClose(
        Arrays.stream(keys).mapToObj(Long::toString).toList(),
        run ->
            batch(
                Arrays.copyOfRange(
                    keys,
                    keys.length / 20 * run,
                    run == 19 ? keys.length : keys.length / 20 * (run + 1))),
        20,
        key -> key);
  }

  @ParameterizedTest
  @CsvSource({"0.7, false", "1.0, false", "1.0, true", "1.3, false", "2.0, true"})
  void zipfKeysInAnyOrder(double exponent, boolean sorted) throws Exception {
    double[] sums =
        IntStream.rangeClosed(1, 500_000).mapToDouble(rank -> Math.pow(rank, -exponent)).toArray();
    Arrays.parallelPrefix(sums, Double::sum);
    LongStream keys =
        new SplittableRandom(7)
            .doubles(600_000)
            .mapToLong(draw -> Math.abs(Arrays.binarySearch(sums, draw * sums[sums.length - 1])));

    assertClose((sorted ? keys.sorted() : keys).toArray());
  }

  @Test
  void aKeyOfOnePercentIsFoundAmongUniqueOnesWhetherItRecursOrComesLast() throws Exception {
    assertClose(
        LongStream.range(0, 900_000)
            .map(row -> row % 100 == 7 ? -1 : row >= 890_000 ? -2 : row)
            .toArray());
  }

  @Test
  void theKeysOfOnePartitionAreCountedAsAnyOthers() throws Exception {
    try (VectorSchemaRoot all = batch(LongStream.range(0, 1_000_000).toArray())) {
      int[] partitions = Partitioning.byHash(16, "customer").partitionsOf(all);
      assertClose(
          LongStream.range(0, partitions.length)
              .filter(key -> partitions[(int) key] == 5)
              .toArray());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "birdstrikes.csv",
        "flights-airport.csv",
        "penguins_raw.csv",
        "unemployment.tsv",
        "flights-200k.arrow"
      })
  void everyColumnOfThePublicTables(String name) throws Exception {
    Path file = Needs.shared("data/tables/" + name);
    List<List<String>> rows =
        name.endsWith(".arrow")
            ? IpcFiles.read(file).rows()
            : Files.readAllLines(file).stream()
                .skip(1)
                .map(
                    line ->
                        List.of(
                            line.split(
                                name.endsWith(".tsv") ? "\t" : ",(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)",
                                -1)))
                .toList();
    for (int column = 0; column < rows.get(0).size(); column++) {
      int at = column;
      List<String> keys = rows.stream().map(row -> row.get(at)).toList();
      assertClose(
          keys,
          run ->
              VectorSchemaRoot.of(
                  Batches.texts(
                      allocator,
                      "customer",
                      keys.subList(keys.size() * run / 7, keys.size() * (run + 1) / 7))),
          7,
          KeyNames::quoted);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.dovetail.arrow.Fields#everyType")
  void aKeyOfAnyTypeHasAText(Field type) throws Exception {
    KeyStatistics statistics =
        ranks
            .each(
                engine -> {
                  KeySketch sketch = new KeySketch("k");
                  try (var random = new RandomVectors(allocator, engine.rank());
                      var rows = VectorSchemaRoot.of(random.vector(type, 50))) {
                    sketch.add(rows, random.dictionaries);
                  }
                  return sketch.gather(engine.context(), "keys");
                })
            .get(0);

    assertThat(statistics.heaviest())
        .allMatch(
            key -> key.key().startsWith("k=") && key.key().length() < 140 && key.errorRows() == 0);
    assertThat(statistics.heaviest().stream().mapToLong(KeyStatistics.HeavyKey::rows).sum())
        .isEqualTo(150);
  }

  @Test
  void severalKeysReadAsPeopleWriteThem() throws Exception {
    List<KeyStatistics.HeavyKey> heaviest =
        ranks
            .each(
                engine -> {
                  KeySketch sketch = new KeySketch("id", "name");
                  try (var rows =
                      VectorSchemaRoot.of(
                          Batches.texts(
                              allocator,
                              "name",
                              Arrays.asList("Zürich", "Zürich", "Zürich", "null", "null", null)),
                          Batches.longs(allocator, "id", -1, -1, -1, 2, 2, 2))) {
                    sketch.add(rows);
                  }
                  return sketch.gather(engine.context(), "keys").heaviest();
                })
            .get(0);

    assertThat(heaviest)
        .containsExactly(
            new KeyStatistics.HeavyKey("id=-1, name=Zürich", 9, 0),
            new KeyStatistics.HeavyKey("id=2, name=\"null\"", 6, 0),
            new KeyStatistics.HeavyKey("id=2, name=null", 3, 0));
  }
}
