package dev.dovetail.table.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first bytes of a file, which can be read under any syntax to see which fits. */
final class Sample {
  static final int FIRST_BYTES = 64 << 10;
  static final int MOST_BYTES = Limits.ROW_BYTES + FIRST_BYTES;

  private static final int MOST_LINES = 150;
  private static final int MOST_CELLS = 3 * Limits.COLUMNS;
  private static final int KEPT_CELL_BYTES = 64 << 10;

  /**
   * One row of the sample.
   *
   * @param end the offset after its line end
   * @param spaced whether a space or a quote follows each of its delimiters that text follows
   * @param fault why it cannot be read; the row is then its first line, as one cell
   */
  record SampleRow(
      int start, int end, List<String> cells, boolean spaced, @Nullable RowFault fault) {
    long filled() {
      return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    /** Returns the number of cells up to the last that holds text. */
    int usedCells() {
      int usedCells = cells.size();
      while (usedCells > 0 && cells.get(usedCells - 1).isBlank()) {
        usedCells--;
      }
      return usedCells;
    }
  }

  private final byte[] bytes;
  private final boolean whole;
  private final Encoding encoding;

  /** Reads at most so many bytes. */
  Sample(TextSource source, int most) throws IOException, RowFault {
    byte[] buffer = new byte[most];
    int held = 0;
    try (InputStream in = source.open()) {
      for (int got = 0; got >= 0 && held < most; held += Math.max(got, 0)) {
        got = in.read(buffer, held, most - held);
      }
    } catch (CharacterCodingException e) {
      throw RowFault.undecodable(held);
    }
    whole = held < most;
    bytes = whole ? Arrays.copyOf(buffer, held) : buffer;
    encoding = source.encoding();
  }

  /** Returns the bytes, lent. */
  byte[] bytes() {
    return bytes;
  }

  /** Returns whether this is all of the file. */
  boolean whole() {
    return whole;
  }

  /** Returns the offset after any byte-order marks. */
  int textStart() {
    int i = 0;
    while (i + 2 < bytes.length
        && bytes[i] == (byte) 0xef
        && bytes[i + 1] == (byte) 0xbb
        && bytes[i + 2] == (byte) 0xbf) {
      i += 3;
    }
    return i;
  }

  /** Returns where the line after the one at {@code offset} begins, or the sample's end. */
  int nextLine(int offset) {
    int i = offset;
    while (i < bytes.length && bytes[i] != '\n' && bytes[i] != '\r') {
      i++;
    }
    boolean pair = i + 1 < bytes.length && bytes[i] == '\r' && bytes[i + 1] == '\n';
    return Math.min(bytes.length, i + (pair ? 2 : 1));
  }

  /** Returns the first rows from {@code from} on, empty ones included. */
  List<SampleRow> lines(Syntax syntax, int from) {
    var lines = new ArrayList<SampleRow>();
    var cells = new CellScanner(syntax);
    int start = from;
    int cellsSeen = 0;
    while (start < bytes.length && lines.size() < MOST_LINES && cellsSeen < MOST_CELLS) {
      SampleRow line;
      try {
        int end = cells.scan(bytes, start, bytes.length, whole);
        if (end == CellScanner.INCOMPLETE || (!whole && end + 1 == bytes.length)) {
          break;
        }
        line = line(cells, start, end);
      } catch (RowFault fault) {
        int end = nextLine(start);
        String text = new String(bytes, start, Math.min(end - start, 400), UTF_8).strip();
        line = new SampleRow(start, end, List.of(text), false, fault);
      }
      lines.add(line);
      cellsSeen += line.cells().size();
      start = line.end();
    }
    return lines;
  }

  /** Returns the text of all the cells of a line, however long. */
  List<String> cells(Syntax syntax, SampleRow line) throws RowFault {
    var cells = new CellScanner(syntax);
    cells.scan(bytes, line.start(), line.end(), true);
    return texts(cells, line.start(), line.end(), Integer.MAX_VALUE);
  }

  private SampleRow line(CellScanner cells, int start, int end) {
    boolean spaced = true;
    for (int cell = 1; cell < cells.count(); cell++) {
      int first = cells.start(cell);
      spaced &= cells.quoted(cell) || first == cells.end(cell) || bytes[first] == ' ';
    }
    return new SampleRow(
        start, nextLine(end), texts(cells, start, end, KEPT_CELL_BYTES), spaced, null);
  }

  private List<String> texts(CellScanner cells, int start, int end, int mostBytes) {
    Encoding found = encoding == Encoding.UNDECIDED ? Encoding.of(bytes, start, end) : encoding;
    var charset = found == Encoding.WINDOWS_1252 ? Encoding.WINDOWS : UTF_8;
    var texts = new ArrayList<String>(cells.count());
    for (int cell = 0; cell < cells.count(); cell++) {
      int length = Math.min(cells.end(cell) - cells.start(cell), mostBytes);
      String text = new String(bytes, cells.start(cell), length, charset);
      texts.add(cells.quoted(cell) ? text.replace("\"\"", "\"") : text);
    }
    return texts;
  }
}
