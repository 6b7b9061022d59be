package dev.dovetail.arrow.internal.column;

/** The physical layouts of the Arrow format. All but the first begin with a validity bitmap. */
public enum ArrayLayout {
  /** No buffer: every value is null. */
  NULL(0),
  /** One bit a value. */
  BOOL(2),
  /** {@code width} bytes a value. */
  FIXED(2),
  /** Offsets of {@code width} bytes, and the bytes that they point into. */
  BYTES(3),
  /** Views of 16 bytes, followed by any number of data buffers. */
  VIEW(2),
  /** Offsets of {@code width} bytes into one child. A map is a list of entries. */
  LIST(2),
  /** Offsets and sizes of {@code width} bytes into one child. */
  LIST_VIEW(3),
  /** {@code width} values of one child in each row. */
  FIXED_LIST(1),
  /** One value of each child in each row. */
  STRUCT(1),
  /** Indices of {@code width} bytes into one child, the dictionary. */
  DICTIONARY(2);

  private final int buffers;

  ArrayLayout(int buffers) {
    this.buffers = buffers;
  }

  /** Returns the number of buffers, leaving out the data buffers of views. */
  public int buffers() {
    return buffers;
  }
}
