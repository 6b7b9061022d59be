package dev.dovetail.table.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.profile.internal.keys.HashOptions;
import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.text.DelimitedTable;
import dev.dovetail.table.internal.text.TextOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TableShuffleTest {
  private static final long BUDGET_BYTES = 2 << 20;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private List<Engine> engines;

  @BeforeAll
  void startThreeRanks() throws Exception {
    engines = Engine.startLocal(3, Options.builder().memoryLimit(BUDGET_BYTES).build());
  }

  @AfterAll
  void stop() {
    engines.forEach(Engine::close);
    threads.shutdownNow();
  }

  @Test
  void rowsAreConservedForAnyCountOfRowsAndPartitions(@TempDir Path folder) throws Exception {
    for (int count : new int[] {0, 1, 9, 100_000}) {
      for (int partitions : new int[] {1, 2, 5, 10}) {
        assertConserved(
            folder, IntStream.range(0, count).mapToObj(i -> i + ",v").toList(), partitions);
      }
    }
  }

  @Test
  void rowsLargerThanTheBudgetAllReachOneRank(@TempDir Path folder) throws Exception {
    assertConserved(
        folder,
        IntStream.range(0, 6).mapToObj(i -> "same," + Integer.toString(i).repeat(3 << 20)).toList(),
        4);
    for (Engine engine : engines) {
      assertThat(engine.bufferResource().usage().peakBytes()).isLessThanOrEqualTo(BUDGET_BYTES);
      assertThat(engine.bufferResource().usage().outstandingBytes()).isZero();
    }
  }

  private void assertConserved(Path folder, List<String> rows, int partitions) throws Exception {
    Path file = Files.writeString(folder.resolve("t.csv"), "k,v\n" + String.join("\n", rows));
    Path out = Files.createTempDirectory(folder, "out");
    var table = DelimitedTable.open(List.of(file), KeyColumns.parse("k"), TextOptions.DETECT);
    var passes = new ArrayList<Future<TableShuffle.Result>>();
    for (Engine engine : engines) {
      passes.add(
          threads.submit(
              () ->
                  TableShuffle.run(
                      engine, table, new HashOptions(partitions, 0, true), out, done -> {})));
    }
    long rowsIn = 0;
    long rowsOut = 0;
    for (Future<TableShuffle.Result> pass : passes) {
      rowsIn += pass.get().rowsIn();
      rowsOut += pass.get().rowsOut();
    }
    var arrived = new ArrayList<String>();
    try (Stream<Path> parts = Files.list(out)) {
      for (Path part : parts.toList()) {
        Files.readAllLines(part).stream().skip(1).forEach(arrived::add);
      }
    }
    assertThat(out.toFile().list()).hasSize(partitions);
    assertThat(List.of(rowsIn, rowsOut)).containsOnly((long) rows.size());
    assertThat(arrived.stream().sorted().toList()).isEqualTo(rows.stream().sorted().toList());
  }
}
