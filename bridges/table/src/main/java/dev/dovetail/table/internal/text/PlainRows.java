package dev.dovetail.table.internal.text;

import dev.dovetail.table.internal.row.KeyHash;
import java.util.Arrays;

/**
 * The fast path: recognises a row whose bytes can go to the output as they are, once its delimiters
 * are commas. It counts cells eight bytes at a time, and finds their bounds only up to the last
 * key. Every other row, broken ones included, is left to {@link CellScanner}.
 */
final class PlainRows {
  /** The row is not plain, or does not end within the bytes given. */
  static final int OTHER = -1;

  private static final long COMMAS = ByteSearch.repeat(',');

  private final byte delimiter;
  private final long delimiters;
  private final long reserved;
  private final boolean ownQuotes;
  private final int columns;
  private final int[] keys;
  private final int lastKey;
  private final int[] ends;
  private boolean ascii;

  PlainRows(TextLayout layout, int[] keys) {
    this.delimiter = layout.syntax().delimiter();
    this.delimiters = ByteSearch.repeat(delimiter);
    this.reserved = delimiter == ',' ? ByteSearch.QUOTES : COMMAS;
    this.ownQuotes = delimiter == ',' && layout.syntax().quotes();
    this.columns = layout.columns();
    this.keys = keys;
    this.lastKey = Arrays.stream(keys).max().orElse(0);
    this.ends = new int[lastKey + 1 + Long.BYTES];
  }

  /** Returns the index of the line end of a plain row that begins at {@code from}. */
  int scan(byte[] bytes, int from, int to) {
    int found = 0;
    long seen = 0;
    int i = from;
    while (i <= to - Long.BYTES) {
      long word = ByteSearch.get(bytes, i);
      long stops =
          ByteSearch.match(word, ByteSearch.LINE_FEEDS)
              | ByteSearch.match(word, ByteSearch.RETURNS)
              | ByteSearch.match(word, ByteSearch.QUOTES)
              | ByteSearch.match(word, reserved);
      long before = (stops - 1) & ~stops;
      long cuts = ByteSearch.match(word, delimiters) & before;
      seen |= word & before;
      if (found > lastKey) {
        found += Long.bitCount(cuts);
      } else {
        for (; cuts != 0; cuts &= cuts - 1) {
          ends[found++] = i + ByteSearch.first(cuts);
        }
      }
      if (stops == 0) {
        i += Long.BYTES;
        continue;
      }
      i += ByteSearch.first(stops);
      if (bytes[i] == '\n' || bytes[i] == '\r') {
        if (found != columns - 1 || i - from == found) {
          return OTHER;
        }
        if (found <= lastKey) {
          ends[found] = i;
        }
        ascii = (seen & ByteSearch.TOP_BITS) == 0;
        return i;
      }
      if (!ownQuotes || (i > from && bytes[i - 1] != ',')) {
        return OTHER;
      }
      int after = afterNeededQuotes(bytes, i, to);
      if (after == OTHER) {
        return OTHER;
      }
      seen |= ByteSearch.ascii(bytes, i, after) ? 0 : ByteSearch.TOP_BITS;
      i = after;
    }
    return OTHER;
  }

  /** Returns whether the row just scanned is all ASCII. */
  boolean ascii() {
    return ascii;
  }

  /** Returns the key hash of the row just scanned. */
  long hash(byte[] bytes, int from) {
    return KeyHash.csvRow(bytes, from, ends, keys);
  }

  /** Turns the delimiters of the row just scanned into commas, in place. */
  void useCommas(byte[] bytes, int from, int to) {
    if (delimiter == ',') {
      return;
    }
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      long word = ByteSearch.get(bytes, i);
      ByteSearch.set(
          bytes, i, word ^ ((ByteSearch.match(word, delimiters) >>> 7) * (delimiter ^ ',')));
    }
    for (; i < to; i++) {
      if (bytes[i] == delimiter) {
        bytes[i] = ',';
      }
    }
  }

  /** Steps over a well-formed quoted cell that the output would quote too. */
  private static int afterNeededQuotes(byte[] bytes, int open, int to) {
    boolean needed = false;
    int i = open + 1;
    while (true) {
      i = ByteSearch.find(bytes, i, to, ByteSearch.QUOTES, ByteSearch.QUOTES, ByteSearch.QUOTES);
      if (i + 1 >= to) {
        return OTHER;
      }
      if (bytes[i + 1] != '"') {
        break;
      }
      needed = true;
      i += 2;
    }
    byte next = bytes[i + 1];
    needed =
        needed
            || i == open + 1
            || ByteSearch.find(
                    bytes, open + 1, i, COMMAS, ByteSearch.LINE_FEEDS, ByteSearch.RETURNS)
                < i;
    return needed && (next == ',' || next == '\n' || next == '\r') ? i + 1 : OTHER;
  }
}
