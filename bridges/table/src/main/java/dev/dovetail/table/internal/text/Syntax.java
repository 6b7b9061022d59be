package dev.dovetail.table.internal.text;

/**
 * How cells are separated.
 *
 * @param spaced whether a space after the delimiter belongs to it
 * @param quotes whether a cell that begins with a double quote runs to its closing quote
 */
record Syntax(byte delimiter, boolean spaced, boolean quotes) {
  static Syntax of(String delimiter, boolean quotes) {
    return new Syntax((byte) delimiter.charAt(0), delimiter.length() > 1, quotes);
  }

  /** Returns the value of {@code --delimiter} that chooses this syntax. */
  String flagValue() {
    return delimiter == '\t' ? "tab" : "'" + (char) delimiter + (spaced ? " '" : "'");
  }
}
