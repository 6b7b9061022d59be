package dev.dovetail.arrow.internal.column;

import static org.apache.arrow.memory.util.MemoryUtil.getInt;

import java.util.Collections;
import java.util.List;

/**
 * One Arrow array in memory that someone else owns. Every offset, view and index of a row that is
 * not null is known to lie within bounds.
 *
 * <pre>
 * view of up to 12 bytes:  | length | the bytes                     |
 * longer view:             | length | prefix | data buffer | offset |
 *                          0        4        8             12       16
 * </pre>
 */
public final class Column {
  static final int VIEW_BYTES = 16;
  static final int VIEW_INLINE_BYTES = 12;
  static final int VIEW_PREFIX = 4;
  static final int VIEW_BUFFER = 8;
  static final int VIEW_OFFSET = 12;

  final FieldShape shape;
  final int length;
  final int width;

  /** Address of the validity bitmap; zero when no row is null. */
  final long validity;

  /** Address of the values, offsets, views or indices. */
  final long values;

  /** Address of the bytes that offsets point into, or of a list view's sizes. */
  final long data;

  private final int nulls;
  private final List<Region> buffers;
  private final List<Column> children;

  private Column(
      FieldShape shape, int length, int nulls, List<Region> buffers, List<Column> children) {
    this.shape = shape;
    this.length = length;
    this.width = shape.width();
    this.nulls = nulls;
    this.buffers = buffers;
    this.children = children;
    this.validity = nulls > 0 && !buffers.isEmpty() ? buffers.get(0).address() : 0;
    this.values = buffers.size() > 1 ? buffers.get(1).address() : 0;
    this.data = buffers.size() > 2 ? buffers.get(2).address() : 0;
  }

  /**
   * Checks an array and returns it.
   *
   * @param mayHaveNulls whether the validity bitmap counts
   * @param buffers in the order of the Arrow format
   * @throws IllegalArgumentException if the parts do not make a valid array
   */
  public static Column of(
      FieldShape shape,
      long length,
      boolean mayHaveNulls,
      List<Region> buffers,
      List<Column> children) {
    BoundsChecks.checkParts(shape, length, buffers, children);
    int rows = (int) length;
    int nulls = 0;
    if (shape.layout() == ArrayLayout.NULL) {
      nulls = rows;
    } else if (mayHaveNulls) {
      BoundsChecks.checkSize(shape, buffers.get(0), RawMemory.bitmapBytes(rows));
      nulls = rows - RawMemory.countOnes(buffers.get(0).address(), rows);
    }
    Column column = new Column(shape, rows, nulls, buffers, children);
    BoundsChecks.checkRows(column);
    return column;
  }

  /** Returns a batch: a struct that is never null. */
  public static Column batch(FieldShape shape, long rows, List<Column> columns) {
    return of(shape, rows, false, List.of(Region.EMPTY), columns);
  }

  /** Returns an array without rows. */
  public static Column empty(FieldShape shape) {
    List<Region> buffers = Collections.nCopies(shape.layout().buffers(), Region.EMPTY);
    return of(shape, 0, false, buffers, shape.children().stream().map(Column::empty).toList());
  }

  public FieldShape shape() {
    return shape;
  }

  public int length() {
    return length;
  }

  public int nulls() {
    return nulls;
  }

  public List<Region> buffers() {
    return buffers;
  }

  public List<Column> children() {
    return children;
  }

  /** Returns the items of a list, or the entries of a dictionary. */
  public Column child() {
    return children.get(0);
  }

  /** Replaces each index of a dictionary-encoded array, in place. The array is then only bytes. */
  public void translateIndices(int[] newIndices) {
    for (int row = 0; row < length; row++) {
      if (!isNull(row)) {
        RawMemory.put(values, width, row, newIndices[index(row)]);
      }
    }
  }

  public boolean isNull(int row) {
    return nulls > 0 && (validity == 0 || !RawMemory.bit(validity, row));
  }

  int index(int row) {
    return (int) RawMemory.unsigned(values, width, row);
  }

  /** Returns where a row begins: an address for bytes and views, a child's row for lists. */
  long start(int row) {
    return switch (shape.layout()) {
      case BYTES -> data + RawMemory.signed(values, width, row);
      case VIEW -> viewed(values + (long) row * VIEW_BYTES);
      case FIXED_LIST -> (long) row * width;
      default -> RawMemory.signed(values, width, row);
    };
  }

  /** Returns how many bytes or items a row has. */
  long size(int row) {
    return switch (shape.layout()) {
      case VIEW -> getInt(values + (long) row * VIEW_BYTES);
      case LIST_VIEW -> RawMemory.signed(data, width, row);
      case FIXED_LIST -> width;
      default -> RawMemory.signed(values, width, row + 1L) - RawMemory.signed(values, width, row);
    };
  }

  /** Returns how many of a row's bytes or items a copy needs. */
  long sizeToCopy(int row) {
    return isNull(row) && shape.layout() != ArrayLayout.FIXED_LIST ? 0 : size(row);
  }

  private long viewed(long view) {
    return getInt(view) <= VIEW_INLINE_BYTES
        ? view + VIEW_PREFIX
        : buffers.get(2 + getInt(view + VIEW_BUFFER)).address() + getInt(view + VIEW_OFFSET);
  }
}
