package dev.dovetail.table.internal.text;

import java.util.Arrays;

/**
 * Finds the cells of one row, in any syntax. A row ends at a line feed or a carriage return outside
 * quotes. A quote that is not the first byte of a cell is text.
 */
final class CellScanner {
  /** The row does not end within the bytes given. */
  static final int INCOMPLETE = -1;

  private final Syntax syntax;
  private final long delimiters;
  private int[] starts = new int[32];
  private int[] ends = new int[32];
  private boolean[] quoted = new boolean[32];
  private int count;

  CellScanner(Syntax syntax) {
    this.syntax = syntax;
    this.delimiters = ByteSearch.repeat(syntax.delimiter());
  }

  /**
   * Scans the row that begins at {@code from}.
   *
   * @param last whether the input ends at {@code to}
   * @return the index of the row's line end, {@code to} if the input ends first, or {@link
   *     #INCOMPLETE}
   * @throws RowFault with an index into {@code bytes}
   */
  int scan(byte[] bytes, int from, int to, boolean last) throws RowFault {
    try {
      return split(bytes, from, to, last);
    } catch (RowFault fault) {
      throw BackslashEscapes.cells(syntax, bytes, from, to, last) == BackslashEscapes.NOT_ESCAPED
          ? fault
          : BackslashEscapes.fault(from);
    }
  }

  private int split(byte[] bytes, int from, int to, boolean last) throws RowFault {
    count = 0;
    int i = from;
    while (true) {
      if (count == Limits.COLUMNS) {
        throw new RowFault(from, "the row has more cells than the limit of " + Limits.COLUMNS);
      }
      int start = i;
      if (i < to && bytes[i] == '"' && syntax.quotes()) {
        int close = closingQuote(bytes, i + 1, to);
        if (close == to && last) {
          throw new RowFault(
              start,
              "a quote opens a cell and is never closed; if quotes are text, pass --no-quotes");
        }
        add(start + 1, close, true);
        i = Math.min(close + 1, to);
        while (i < to && bytes[i] == ' ' && syntax.delimiter() != ' ') {
          i++;
        }
      } else {
        i = ByteSearch.find(bytes, i, to, delimiters, ByteSearch.LINE_FEEDS, ByteSearch.RETURNS);
        add(start, i, false);
      }
      if (i == to) {
        return last ? to : INCOMPLETE;
      }
      if (bytes[i] == '\n' || bytes[i] == '\r') {
        return i;
      }
      if (bytes[i] != syntax.delimiter()) {
        throw new RowFault(
            start,
            "text follows the closing quote of cell "
                + count
                + ", so a quote is left open or an inner one is not doubled;"
                + " if quotes are text, pass --no-quotes");
      }
      i += syntax.spaced() && i + 1 < to && bytes[i + 1] == ' ' ? 2 : 1;
    }
  }

  int count() {
    return count;
  }

  /** Returns where a cell's text begins, inside its quotes if it has any. */
  int start(int cell) {
    return starts[cell];
  }

  int end(int cell) {
    return ends[cell];
  }

  boolean quoted(int cell) {
    return quoted[cell];
  }

  /** Returns whether the cells from {@code first} on hold no text. */
  boolean emptyFrom(int first) {
    for (int cell = first; cell < count; cell++) {
      if (ends[cell] > starts[cell]) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether the row is nothing but delimiters. */
  boolean bare() {
    for (int cell = 0; cell < count; cell++) {
      if (quoted[cell] || ends[cell] > starts[cell]) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether the row is one run of spaces, tabs or the end-of-file mark of DOS. */
  boolean blank(byte[] bytes) {
    if (count > 1 || quoted[0]) {
      return false;
    }
    for (int i = starts[0]; i < ends[0]; i++) {
      if (bytes[i] != ' ' && bytes[i] != '\t' && bytes[i] != 0x1a) {
        return false;
      }
    }
    return true;
  }

  private static int closingQuote(byte[] bytes, int from, int to) {
    int i = from;
    while (true) {
      i = ByteSearch.find(bytes, i, to, ByteSearch.QUOTES, ByteSearch.QUOTES, ByteSearch.QUOTES);
      if (i + 1 >= to || bytes[i + 1] != '"') {
        return i;
      }
      i += 2;
    }
  }

  private void add(int start, int end, boolean inQuotes) {
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
      quoted = Arrays.copyOf(quoted, 2 * count);
    }
    starts[count] = start;
    ends[count] = end;
    quoted[count++] = inQuotes;
  }
}
