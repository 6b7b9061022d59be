package dev.dovetail.table.internal.text;

import com.google.common.base.Utf8;
import java.nio.charset.Charset;

/**
 * The encodings that are read without decoding the stream first. Both agree with ASCII, so a file
 * is undecided until its first other byte, which may come after gigabytes. A statistical detector
 * would decide from a sample, and takes short Western files for KOI8-R or Greek silently.
 */
enum Encoding {
  UNDECIDED,
  UTF_8,
  WINDOWS_1252;

  static final Charset WINDOWS = Charset.forName("windows-1252");

  /** Western words seldom hold this many different accented letters in a row; others always do. */
  private static final int FOREIGN_RUN = 4;

  /** Returns a bit of its own for each decided encoding, so that findings can be joined. */
  byte code() {
    return switch (this) {
      case UNDECIDED -> 0;
      case UTF_8 -> 1;
      case WINDOWS_1252 -> 2;
    };
  }

  /** Returns what these bytes say about their file's encoding. */
  static Encoding of(byte[] bytes, int from, int to) {
    if (ByteSearch.ascii(bytes, from, to)) {
      return UNDECIDED;
    }
    return Utf8.isWellFormed(bytes, from, to - from) ? UTF_8 : WINDOWS_1252;
  }

  /**
   * Checks one more row of a file that has this encoding so far, and returns its encoding now.
   *
   * @param stated whether the user or a byte-order mark gave the encoding, rather than the content
   */
  Encoding after(byte[] bytes, int from, int to, boolean stated) throws RowFault {
    Encoding row = of(bytes, from, to);
    if (row == UNDECIDED) {
      return this;
    }
    if (stated) {
      if (this == UTF_8 ? row != UTF_8 : !isWindows1252(bytes, from, to)) {
        throw RowFault.undecodable(from);
      }
      return this;
    }
    if (this != UNDECIDED && this != row) {
      throw new RowFault(
          from,
          (row == UTF_8
                  ? "the row is UTF-8, but earlier text is not"
                  : "the row is not UTF-8, but earlier text is")
              + "; mend the file, or name its one encoding, as in --encoding windows-1252");
    }
    if (row == WINDOWS_1252 && !(isWindows1252(bytes, from, to) && looksWestern(bytes, from, to))) {
      throw new RowFault(
          from,
          "the text is not UTF-8 and does not look like Windows-1252; name its encoding, as in"
              + " --encoding windows-1252, windows-1251, shift_jis or gbk");
    }
    return row;
  }

  /** Returns whether Windows-1252 defines each of the bytes. */
  private static boolean isWindows1252(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      int b = bytes[i] & 0xff;
      if (b == 0x81 || b == 0x8d || b == 0x8f || b == 0x90 || b == 0x9d) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether the bytes look like Western text, not Cyrillic, Greek or East Asian. */
  private static boolean looksWestern(byte[] bytes, int from, int to) {
    int run = 0;
    for (int i = from; i < to; i++) {
      int b = bytes[i] & 0xff;
      // Quotation marks, dashes and no-break spaces stand beside accented letters all the time.
      boolean punctuation = (b >= 0x91 && b <= 0x97) || b == 0xa0 || b == 0xab || b == 0xbb;
      if (b < 0x80) {
        run = 0;
      } else if (!punctuation && (run == 0 || bytes[i] != bytes[i - 1]) && ++run == FOREIGN_RUN) {
        return false;
      }
    }
    return true;
  }
}
