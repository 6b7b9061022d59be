package dev.dovetail.table.internal.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Formats a row for the output: UTF-8, commas, and quotes only around a cell that holds a comma, a
 * quote or a line break. An empty cell keeps its quotes or its lack of them, by which databases
 * tell an empty string from null.
 */
public final class RowBuilder {
  private static final int SLACK_BYTES = 1024;

  private final int[] keys;
  private final int[] ends;
  private byte[] bytes = new byte[SLACK_BYTES];
  private int length;
  private int cells;

  public RowBuilder(int columns, int[] keys) {
    this.keys = keys.clone();
    this.ends = new int[columns];
  }

  /** Returns the header line, with its line end. */
  public static byte[] header(List<String> names) {
    var row = new RowBuilder(names.size(), new int[0]);
    names.forEach(row::text);
    row.bytes[row.length - 1] = '\n';
    return Arrays.copyOf(row.bytes, row.length);
  }

  /** Adds a cell. */
  public void text(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    text(encoded, 0, encoded.length, false);
  }

  /**
   * Adds a cell of UTF-8 text.
   *
   * @param quoted whether it stood in quotes, so that its own are doubled already
   */
  public void text(byte[] text, int from, int to, boolean quoted) {
    if (from == to ? !quoted : !needsQuotes(text, from, to)) {
      room(to - from + 1);
      System.arraycopy(text, from, bytes, length, to - from);
      length += to - from;
    } else {
      room(to - from + (quoted ? 0 : quotes(text, from, to)) + 3);
      bytes[length++] = '"';
      for (int i = from; i < to; i++) {
        bytes[length++] = text[i];
        if (text[i] == '"' && !quoted) {
          bytes[length++] = '"';
        }
      }
      bytes[length++] = '"';
    }
    endCell();
  }

  /** Adds a cell that holds {@code unscaled} with so many of its digits behind a decimal point. */
  public void number(long unscaled, int decimals) {
    room(decimals + 23);
    if (unscaled < 0) {
      bytes[length++] = '-';
    }
    int first = length;
    long rest = unscaled;
    for (int digits = 0; rest != 0 || digits <= decimals; digits++) {
      if (digits == decimals && decimals > 0) {
        bytes[length++] = '.';
      }
      bytes[length++] = (byte) ('0' + Math.abs(rest % 10));
      rest /= 10;
    }
    for (int low = first, high = length - 1; low < high; low++, high--) {
      byte digit = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = digit;
    }
    endCell();
  }

  /** Hands the row over and begins the next. */
  public void emit(RowSink sink) throws IOException, InterruptedException {
    long hash = KeyHash.csvRow(bytes, 0, ends, keys);
    int size = length - 1;
    length = 0;
    cells = 0;
    sink.row(hash, bytes, 0, size);
  }

  private static boolean needsQuotes(byte[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      byte b = text[i];
      if (b == ',' || b == '"' || b == '\n' || b == '\r') {
        return true;
      }
    }
    return false;
  }

  private static int quotes(byte[] text, int from, int to) {
    int quotes = 0;
    for (int i = from; i < to; i++) {
      quotes += text[i] == '"' ? 1 : 0;
    }
    return quotes;
  }

  private void endCell() {
    ends[cells++] = length;
    bytes[length++] = ',';
  }

  private void room(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length + more + SLACK_BYTES, bytes.length * 3 / 2));
    }
  }
}
