package dev.dovetail.table.internal.text;

import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.row.Names;
import dev.dovetail.table.internal.row.RowSink;
import dev.dovetail.table.internal.row.Table;
import dev.dovetail.table.internal.row.TableException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;

/**
 * Text files with the same columns, read as one table. The files are laid end to end and each rank
 * takes an equal stretch of the bytes. A file that can only be read from its start goes whole to
 * the rank that has its middle.
 */
public final class DelimitedTable implements Table {
  private final List<TextInput> inputs;
  private final int[] keys;

  private DelimitedTable(List<TextInput> inputs, int[] keys) {
    this.inputs = inputs;
    this.keys = keys;
  }

  /** Inspects the start of each file; there must be at least one. */
  public static DelimitedTable open(List<Path> files, KeyColumns keys, TextOptions options)
      throws IOException, InterruptedException {
    TextInput first = TextInput.inspect(files.get(0), keys, options);
    int[] positions = keys.positions(first.columns(), files.get(0).toString());
    var inputs = new ArrayList<>(List.of(first));
    for (Path file : files.subList(1, files.size())) {
      TextInput input = TextInput.inspect(file, keys, options);
      requireSameColumns(first, input);
      inputs.add(
          new TextInput(
              input.source(), input.layout(), input.encoding(), first.columns(), input.notes()));
    }
    return new DelimitedTable(List.copyOf(inputs), positions);
  }

  @Override
  public List<Integer> keys() {
    return Arrays.stream(keys).boxed().toList();
  }

  @Override
  public List<String> columns() {
    return inputs.get(0).columns();
  }

  @Override
  public List<String> notes() {
    return inputs.stream()
        .flatMap(input -> input.notes().stream().map(note -> input.source().path() + ": " + note))
        .toList();
  }

  /** Returns the count of empty rows left out, then a byte for the encoding seen in each file. */
  @Override
  public byte[] read(int rank, int ranks, RowSink sink, DoubleConsumer progress)
      throws IOException, InterruptedException {
    long total = inputs.stream().mapToLong(input -> input.source().size()).sum();
    long from = cut(total, rank, ranks);
    long to = cut(total, rank + 1, ranks);
    var seen = ByteBuffer.allocate(Long.BYTES + inputs.size()).position(Long.BYTES);
    long emptyRows = 0;
    long base = 0;
    for (TextInput input : inputs) {
      long size = input.source().size();
      long start = Math.max(from - base, 0);
      long end = Math.min(to - base, size);
      if (!input.source().seekable()) {
        end = start <= size / 2 && size / 2 < end ? size : 0;
        start = 0;
      }
      Encoding encoding = Encoding.UNDECIDED;
      if (start < end) {
        double before = base - from;
        LongConsumer position =
            at -> progress.accept(Math.max(0, Math.min(1, (before + at) / (to - from))));
        RowReader reader = input.read(start, end, keys, sink, position);
        emptyRows += reader.emptyRows();
        encoding = reader.encoding();
      }
      seen.put(encoding.code());
      base += size;
    }
    return seen.putLong(0, emptyRows).array();
  }

  @Override
  public List<String> validate(List<byte[]> summaries) throws IOException, InterruptedException {
    var notes = new ArrayList<String>();
    for (int i = 0; i < inputs.size(); i++) {
      TextInput input = inputs.get(i);
      int seen = 0;
      for (byte[] summary : summaries) {
        seen |= summary[Long.BYTES + i];
      }
      if (seen == (Encoding.UTF_8.code() | Encoding.WINDOWS_1252.code())) {
        throw input.firstFault();
      }
      if (seen == Encoding.WINDOWS_1252.code() && input.source().charset() == null) {
        notes.add(
            input.source().path()
                + ": not UTF-8, so read as Windows-1252; --encoding names another encoding");
      }
    }
    long emptyRows = summaries.stream().mapToLong(bytes -> ByteBuffer.wrap(bytes).getLong()).sum();
    if (emptyRows > 0) {
      notes.add(Names.count(emptyRows, "empty row") + " left out; --keep-empty keeps such rows");
    }
    return notes;
  }

  private static long cut(long total, int rank, int ranks) {
    return BigInteger.valueOf(total)
        .multiply(BigInteger.valueOf(rank))
        .divide(BigInteger.valueOf(ranks))
        .longValueExact();
  }

  private static void requireSameColumns(TextInput first, TextInput other) {
    List<String> wanted = first.columns().stream().map(Names::loose).toList();
    List<String> found = other.columns().stream().map(Names::loose).toList();
    if (wanted.equals(found)) {
      return;
    }
    var differences = new ArrayList<String>();
    var lacks = first.columns().stream().filter(c -> !found.contains(Names.loose(c))).toList();
    var adds = other.columns().stream().filter(c -> !wanted.contains(Names.loose(c))).toList();
    if (!lacks.isEmpty()) {
      differences.add("lacks " + Names.show(lacks));
    }
    if (!adds.isEmpty()) {
      differences.add("adds " + Names.show(adds));
    }
    if (differences.isEmpty()) {
      differences.add(
          "has the order " + Names.show(other.columns()) + ", not " + Names.show(first.columns()));
    }
    throw new TableException(
        "the inputs' columns differ: compared with %s, %s %s"
            .formatted(
                first.source().path(), other.source().path(), String.join(" and ", differences)));
  }
}
