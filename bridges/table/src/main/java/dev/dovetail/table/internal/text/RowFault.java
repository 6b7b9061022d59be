package dev.dovetail.table.internal.text;

/** A row that cannot be read. It knows a byte offset; {@link TextInput} finds the line. */
final class RowFault extends Exception {
  private static final long serialVersionUID = 1;

  private final long offset;

  RowFault(long offset, String problem) {
    super(problem, null, false, false);
    this.offset = offset;
  }

  static RowFault tooLong(long offset) {
    return new RowFault(
        offset,
        "the row is longer than the limit of "
            + (Limits.ROW_BYTES >> 20)
            + " MiB; a quote may be left open");
  }

  static RowFault undecodable(long offset) {
    return new RowFault(
        offset, "the text is not valid in the file's encoding; mend it, or check --encoding");
  }

  long offset() {
    return offset;
  }

  /** Returns this fault with its offset counted from {@code base} bytes earlier. */
  RowFault shiftedBy(long base) {
    return new RowFault(base + offset, String.valueOf(getMessage()));
  }
}
