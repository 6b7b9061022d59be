package dev.dovetail.table.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.table.internal.row.Names;
import dev.dovetail.table.internal.row.RowBuilder;
import dev.dovetail.table.internal.row.RowSink;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/** Reads a run of whole rows and hands each over in the output's format. Used once. */
final class RowReader {
  private static final int BUFFER_BYTES = 256 << 10;

  /** Runs after each buffer of rows. */
  @FunctionalInterface
  interface BufferListener {
    void bufferRead() throws IOException;
  }

  private final TextLayout layout;
  private final boolean encodingStated;
  private final PlainRows plain;
  private final CellScanner cells;
  private final RowBuilder builder;
  private final RowSink sink;
  private Encoding encoding;
  private long emptyRows;
  private byte[] bytes = new byte[0];
  private boolean afterReturn;

  /**
   * Prepares to read rows of one file.
   *
   * @param encoding what is known so far
   * @param encodingStated whether the user or a byte-order mark said so, rather than the content
   */
  RowReader(
      TextLayout layout, int[] keys, Encoding encoding, boolean encodingStated, RowSink sink) {
    this.layout = layout;
    this.encoding = encoding;
    this.encodingStated = encodingStated;
    this.plain = new PlainRows(layout, keys);
    this.cells = new CellScanner(layout.syntax());
    this.builder = new RowBuilder(layout.columns(), keys);
    this.sink = sink;
  }

  /** Returns the encoding that the rows so far have shown. */
  Encoding encoding() {
    return encoding;
  }

  /** Returns how many rows of bare delimiters were left out. */
  long emptyRows() {
    return emptyRows;
  }

  /**
   * Reads until the stream ends or {@code length} bytes are read.
   *
   * @param start the stream's offset in its file, which is the start of a row
   * @param whole whether the last row ends there too; if not, it is ignored
   */
  void read(InputStream in, long start, long length, boolean whole, BufferListener listener)
      throws IOException, InterruptedException, RowFault {
    bytes = new byte[(int) Math.min(BUFFER_BYTES - 1, length) + 1];
    long base = start;
    long left = length;
    int held = 0;
    boolean ended = false;
    while (!ended) {
      try {
        while (held < bytes.length && !ended) {
          int got =
              left == 0 ? -1 : in.read(bytes, held, (int) Math.min(bytes.length - held, left));
          ended = got < 0;
          held += Math.max(got, 0);
          left -= Math.max(got, 0);
        }
      } catch (CharacterCodingException e) {
        throw RowFault.undecodable(base + held);
      }
      int used;
      try {
        used = rows(held, ended && whole);
      } catch (RowFault fault) {
        throw fault.shiftedBy(base);
      }
      base += used;
      held -= used;
      if (held > Limits.ROW_BYTES) {
        throw escapesQuotes(used, used + held, false)
            ? BackslashEscapes.fault(base)
            : RowFault.tooLong(base);
      }
      System.arraycopy(bytes, used, bytes, 0, held);
      if (held == bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.min(4 * held, Limits.ROW_BYTES + 1));
      }
      listener.bufferRead();
    }
  }

  /** Handles the whole rows in the buffer, and returns where the next begins. */
  private int rows(int held, boolean last) throws IOException, InterruptedException, RowFault {
    int from = 0;
    while (from < held) {
      int next = row(from, held, last);
      if (next == CellScanner.INCOMPLETE) {
        return from;
      }
      from = next;
    }
    return held;
  }

  private int row(int from, int held, boolean last)
      throws IOException, InterruptedException, RowFault {
    if (afterReturn) {
      afterReturn = false;
      if (bytes[from] == '\n') {
        return from + 1;
      }
    }
    int end = layout.syntax().spaced() ? PlainRows.OTHER : plain.scan(bytes, from, held);
    if (end != PlainRows.OTHER && (plain.ascii() || !isWindows1252(from, end))) {
      plain.useCommas(bytes, from, end);
      sink.row(plain.hash(bytes, from), bytes, from, end - from);
    } else {
      end = cells.scan(bytes, from, held, last);
      if (end == CellScanner.INCOMPLETE) {
        return end;
      }
      if (!rewrite(from, end)) {
        throw escapesQuotes(from, held, last)
            ? BackslashEscapes.fault(from)
            : cellCountFault(from, end);
      }
    }
    afterReturn = end < held && bytes[end] == '\r';
    return end + 1;
  }

  /** Hands over or leaves out the row just scanned. Returns false if it does not fit the header. */
  private boolean rewrite(int from, int end) throws IOException, InterruptedException, RowFault {
    boolean windows1252 = !ByteSearch.ascii(bytes, from, end) && isWindows1252(from, end);
    boolean fits =
        cells.count() == layout.columns()
            || (cells.count() == layout.width() && cells.emptyFrom(layout.columns()));
    if (cells.bare() && !(fits && layout.keepEmpty())) {
      emptyRows += cells.count() > 1 || fits ? 1 : 0;
    } else if (fits) {
      for (int cell = 0; cell < layout.columns(); cell++) {
        addCell(cell, windows1252);
      }
      builder.emit(sink);
    } else {
      return cells.blank(bytes);
    }
    return true;
  }

  /** Returns whether a row would fit the header if a backslash escaped a quote. */
  private boolean escapesQuotes(int from, int to, boolean last) {
    int count = BackslashEscapes.cells(layout.syntax(), bytes, from, to, last);
    return count == layout.columns() || count == layout.width();
  }

  private void addCell(int cell, boolean windows1252) {
    int start = cells.start(cell);
    int end = cells.end(cell);
    if (windows1252 && !ByteSearch.ascii(bytes, start, end)) {
      byte[] utf8 = new String(bytes, start, end - start, Encoding.WINDOWS).getBytes(UTF_8);
      builder.text(utf8, 0, utf8.length, cells.quoted(cell));
    } else {
      builder.text(bytes, start, end, cells.quoted(cell));
    }
  }

  /** Checks a row that is not all ASCII, and returns whether it is Windows-1252. */
  private boolean isWindows1252(int from, int end) throws RowFault {
    encoding = encoding.after(bytes, from, end, encodingStated);
    return encoding == Encoding.WINDOWS_1252;
  }

  private RowFault cellCountFault(int from, int end) {
    String row = Names.show(new String(bytes, from, Math.min(end - from, 400), UTF_8));
    if (cells.count() == layout.width()) {
      return new RowFault(
          from,
          "the row has text in a column that the header does not name: "
              + row
              + "; if the header ends in a delimiter, --keep-empty keeps that column");
    }
    String hint = "";
    if (layout.columns() == 1) {
      hint = "; if this is text of the one column, pass a --delimiter that the file does not hold";
    } else if (cells.count() > layout.columns()) {
      hint = "; a cell that holds the delimiter must begin and end with a quote";
    }
    return new RowFault(
        from,
        "the row has %s, but the header has %d: %s%s"
            .formatted(Names.count(cells.count(), "cell"), layout.columns(), row, hint));
  }
}
