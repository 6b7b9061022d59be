package dev.dovetail.table.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.row.KeyHash;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplittingTest {
  private static final String[] PIECES = {
    "\"",
    "\"",
    "\n",
    "\r\n",
    "\r",
    ",",
    ";",
    "\t",
    " ",
    "a",
    "word",
    "é",
    "语",
    "1,2\n3,4",
    "0123456789"
  };
  private static final String[] DELIMITERS = {",", ",", ";", "\t", "|", ", "};
  private static final String[] LINE_ENDS = {"\n", "\r\n", "\r"};

  @TempDir Path folder;

  /** A random table, with the cells it was written from and the offset of each row. */
  private static final class Written {
    final String delimiter;
    final int columns;
    final List<List<String>> rows = new ArrayList<>();
    final List<String> output = new ArrayList<>();
    final TreeSet<Long> starts = new TreeSet<>();
    final StringBuilder text = new StringBuilder();
    long size;
    int longestRow;

    Written(SplittableRandom random, int rowCount) {
      delimiter = DELIMITERS[random.nextInt(DELIMITERS.length)];
      columns = 1 + random.nextInt(6);
      int variety = 1 + random.nextInt(PIECES.length);
      int skipped = random.nextBoolean() ? 0 : random.nextInt(variety);
      line(IntStream.range(0, columns).mapToObj(i -> "c" + i).toList(), "\n");
      for (int i = 0; i < rowCount; i++) {
        var cells = new ArrayList<String>();
        for (int column = 0; column < columns; column++) {
          cells.add(
              random
                  .ints(random.nextInt(4), skipped, variety)
                  .mapToObj(piece -> PIECES[piece])
                  .collect(Collectors.joining()));
        }
        rows.add(cells);
        boolean empty = String.join("", cells).isEmpty();
        List<String> spelled =
            cells.stream().map(cell -> spell(cell, empty || random.nextInt(8) == 0)).toList();
        output.add(
            IntStream.range(0, columns)
                .mapToObj(c -> cells.get(c).isEmpty() ? spelled.get(c) : canonical(cells.get(c)))
                .collect(Collectors.joining(",")));
        line(
            spelled, i == rowCount - 1 && random.nextBoolean() ? "" : LINE_ENDS[random.nextInt(3)]);
      }
    }

    private String spell(String cell, boolean always) {
      boolean needed =
          cell.startsWith("\"") || cell.matches("(?s).*[\r\n" + delimiter.charAt(0) + "].*");
      return always || needed ? quoted(cell) : cell;
    }

    private void line(List<String> cells, String end) {
      String line = String.join(delimiter, cells);
      text.append(line).append(end);
      longestRow = Math.max(longestRow, line.getBytes(UTF_8).length);
      size += (line + end).getBytes(UTF_8).length;
      starts.add(size);
    }
  }

  private static String quoted(String cell) {
    return '"' + cell.replace("\"", "\"\"") + '"';
  }

  private static String canonical(String cell) {
    return cell.matches("(?s).*[\r\n,\"].*") ? quoted(cell) : cell;
  }

  @Test
  void everyCutOfRandomTablesLeadsToTheTrueNextRow() throws Exception {
    for (int seed = 0; seed < 250; seed++) {
      var random = new SplittableRandom(seed);
      var table = new Written(random, 1 + random.nextInt(25));
      var layout =
          new TextLayout(
              Syntax.of(table.delimiter, true),
              table.starts.first(),
              table.columns,
              table.columns,
              false);
      try (var file = FileChannel.open(Tables.save(folder, table.text.toString()))) {
        var starts =
            new RowStarts(file, table.size, layout, 1 + random.nextInt(30), table.longestRow + 2);
        for (long cut = 0; cut <= table.size; cut++) {
          assertThat(starts.atOrAfter(cut))
              .as("seed %d, cut %d", seed, cut)
              .isEqualTo(table.starts.ceiling(cut));
        }
      }
    }
  }

  @Test
  void theSharesOfAnyRankCountHoldEachRowOnceWithItsKeysHash() throws Exception {
    for (int seed = 0; seed < 400; seed++) {
      var random = new SplittableRandom(seed);
      var table = new Written(random, seed % 100 == 0 ? 30_000 : random.nextInt(60));
      int first = random.nextInt(table.columns);
      int second = random.nextInt(table.columns);
      var read =
          Tables.read(
              List.of(Tables.save(folder, table.text.toString())),
              "c" + first + ",c" + second,
              new TextOptions(table.delimiter, null, 0, true, false),
              1 + random.nextInt(9));
      assertThat(read.rows()).as("seed %d", seed).isEqualTo(table.output);
      assertThat(read.hashes())
          .as("seed %d", seed)
          .isEqualTo(
              table.rows.stream()
                  .map(row -> hash(hash(KeyHash.START, row.get(first)), row.get(second)))
                  .toList());
    }
  }

  @Test
  void aQuotedCellThatHoldsAWholeTableIsOneCell() throws Exception {
    String inner = "\"" + "7,looks like a row\n".repeat(40_000) + "\"";
    Path file = Tables.save(folder, "k,v\n1," + inner + "\n2,b\n");
    assertThat(Tables.read(List.of(file), "k", TextOptions.DETECT, 5).rows())
        .containsExactly("1," + inner, "2,b");
  }

  @Test
  void everyRankThatMeetsDamageNamesTheFirstBrokenLine() throws Exception {
    String rows = "1,\"a\nb\"\n".repeat(20_000);
    Path file = Tables.save(folder, "k,v\n" + rows + "2,\"open\n" + rows + "3\n" + rows + "4\n");
    var table = DelimitedTable.open(List.of(file), KeyColumns.parse("k"), TextOptions.DETECT);
    for (int rank : new int[] {1, 2, 3}) {
      assertThatThrownBy(() -> table.read(rank, 4, (hash, bytes, offset, length) -> {}, done -> {}))
          .hasMessageContaining("t.csv, line 40002: text follows the closing quote");
    }
  }

  private static long hash(long hash, String cell) {
    byte[] text = cell.getBytes(UTF_8);
    return KeyHash.cell(hash, text, 0, text.length);
  }
}
