package dev.dovetail.arrow.internal.column;

import static org.apache.arrow.memory.util.MemoryUtil.getInt;

import java.util.List;

/** Validates an array, since the kernels check no bounds. */
final class BoundsChecks {
  private BoundsChecks() {}

  static void checkParts(
      FieldShape shape, long length, List<Region> buffers, List<Column> children) {
    if (length < 0 || length >= Integer.MAX_VALUE) {
      throw invalid(shape, "it claims " + length + " rows");
    }
    int expected = shape.layout().buffers();
    if (shape.layout() == ArrayLayout.VIEW
        ? buffers.size() < expected
        : buffers.size() != expected) {
      throw invalid(shape, "it has " + buffers.size() + " buffers, not " + expected);
    }
    if (children.size() != shape.children().size()) {
      throw invalid(shape, "it has " + children.size() + " children");
    }
  }

  static void checkSize(FieldShape shape, Region buffer, long needed) {
    if (buffer.size() < needed) {
      throw invalid(shape, "a buffer has " + buffer.size() + " bytes where it needs " + needed);
    }
  }

  static void checkRows(Column column) {
    if (column.length == 0) {
      return;
    }
    FieldShape shape = column.shape;
    List<Region> buffers = column.buffers();
    long slots = (long) column.length * column.width;
    switch (shape.layout()) {
      case NULL -> {}
      case BOOL -> checkSize(shape, buffers.get(1), RawMemory.bitmapBytes(column.length));
      case FIXED -> checkSize(shape, buffers.get(1), slots);
      case BYTES -> checkOffsets(column, buffers.get(2).size());
      case LIST -> checkOffsets(column, column.child().length);
      case VIEW -> checkViews(column, slots);
      case LIST_VIEW -> checkListViews(column, slots);
      case DICTIONARY -> checkIndices(column, slots);
      case FIXED_LIST -> checkLength(column.child(), slots);
      case STRUCT -> column.children().forEach(child -> checkLength(child, column.length));
    }
  }

  private static void checkLength(Column child, long needed) {
    if (child.length < needed) {
      throw invalid(child.shape, "it has " + child.length + " values where it needs " + needed);
    }
  }

  private static void checkOffsets(Column column, long end) {
    checkSize(column.shape, column.buffers().get(1), (column.length + 1L) * column.width);
    long previous = 0;
    for (int row = 0; row <= column.length; row++) {
      long offset = RawMemory.signed(column.values, column.width, row);
      if (offset < previous || offset > end) {
        throw invalid(column.shape, "the offset of row " + row + " is out of bounds");
      }
      previous = offset;
    }
  }

  private static void checkViews(Column column, long slots) {
    List<Region> buffers = column.buffers();
    checkSize(column.shape, buffers.get(1), slots);
    for (int row = 0; row < column.length; row++) {
      long view = column.values + (long) row * Column.VIEW_BYTES;
      long size = getInt(view);
      if (column.isNull(row) || (size >= 0 && size <= Column.VIEW_INLINE_BYTES)) {
        continue;
      }
      int buffer = getInt(view + Column.VIEW_BUFFER);
      int offset = getInt(view + Column.VIEW_OFFSET);
      if ((size | buffer | offset) < 0
          || buffer >= buffers.size() - 2
          || offset + size > buffers.get(2 + buffer).size()) {
        throw invalid(column.shape, "the view of row " + row + " is out of bounds");
      }
    }
  }

  private static void checkListViews(Column column, long slots) {
    checkSize(column.shape, column.buffers().get(1), slots);
    checkSize(column.shape, column.buffers().get(2), slots);
    for (int row = 0; row < column.length; row++) {
      long start = column.start(row);
      long size = column.sizeToCopy(row);
      if (size != 0 && ((start | size) < 0 || size > column.child().length - start)) {
        throw invalid(column.shape, "the list of row " + row + " is out of bounds");
      }
    }
  }

  private static void checkIndices(Column column, long slots) {
    checkSize(column.shape, column.buffers().get(1), slots);
    int entries = Math.min(column.child().length, column.shape.maxEntries());
    for (int row = 0; row < column.length; row++) {
      long index = RawMemory.unsigned(column.values, column.width, row);
      if ((index < 0 || index >= entries) && !column.isNull(row)) {
        throw invalid(
            column.shape, "row " + row + " points outside a dictionary of " + entries + " entries");
      }
    }
  }

  private static IllegalArgumentException invalid(FieldShape shape, String reason) {
    return FieldShapes.refusal(shape.path(), "is not a valid array: " + reason);
  }
}
