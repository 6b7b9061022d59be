package dev.dovetail.table.internal.text;

/** Recognises a row that cannot be read because it writes a quote inside a cell as {@code \"}. */
final class BackslashEscapes {
  /** The row has no escaped quote, or is broken under that rule too. */
  static final int NOT_ESCAPED = -1;

  /** The row has an escaped quote, and does not end within the bytes given. */
  static final int INCOMPLETE = 0;

  private BackslashEscapes() {}

  static RowFault fault(long offset) {
    return new RowFault(
        offset,
        "the row escapes quotes with a backslash (\\\"), which is not read; save the file with"
            + " inner quotes doubled (\"\"), in Spark by setting the option escape to a quote");
  }

  /**
   * Counts the cells of a row, taking a backslash inside quotes to escape the next byte.
   *
   * @param last whether the input ends at {@code to}
   */
  static int cells(Syntax syntax, byte[] bytes, int from, int to, boolean last) {
    if (!syntax.quotes()) {
      return NOT_ESCAPED;
    }
    boolean escaped = false;
    int i = from;
    for (int count = 1; ; count++) {
      boolean quoted = i < to && bytes[i] == '"';
      if (quoted) {
        for (i++; i < to && bytes[i] != '"'; i += bytes[i] == '\\' ? 2 : 1) {
          escaped |= bytes[i] == '\\' && i + 1 < to && bytes[i + 1] == '"';
        }
        if (i >= to) {
          return escaped && !last ? INCOMPLETE : NOT_ESCAPED;
        }
        i++;
      }
      for (; i < to && bytes[i] != syntax.delimiter() && !isLineEnd(bytes[i]); i++) {
        if (quoted && bytes[i] != ' ') {
          return NOT_ESCAPED;
        }
      }
      if (i == to && !last) {
        return escaped ? INCOMPLETE : NOT_ESCAPED;
      }
      if (i == to || isLineEnd(bytes[i])) {
        return escaped ? count : NOT_ESCAPED;
      }
      i += syntax.spaced() && i + 1 < to && bytes[i + 1] == ' ' ? 2 : 1;
    }
  }

  private static boolean isLineEnd(byte b) {
    return b == '\n' || b == '\r';
  }
}
