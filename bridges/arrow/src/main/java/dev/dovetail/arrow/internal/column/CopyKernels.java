package dev.dovetail.arrow.internal.column;

import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.apache.arrow.memory.util.MemoryUtil.putByte;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;
import static org.apache.arrow.memory.util.MemoryUtil.putLong;

import java.util.List;
import java.util.function.ToLongFunction;

/** The inner loops: each fills one or two buffers from the chosen rows of a column. */
final class CopyKernels {
  private CopyKernels() {}

  /** Copies bits from each column's bitmap. A bitmap at address zero is all ones. */
  static void bits(List<Slice> slices, ToLongFunction<Column> bitmapOf, long target) {
    long next = target;
    int pending = 0;
    int filled = 0;
    for (Slice slice : slices) {
      long bitmap = bitmapOf.applyAsLong(slice.column());
      for (int i = slice.from(); i < slice.to(); i++) {
        pending |= (bitmap == 0 || RawMemory.bit(bitmap, slice.rows()[i]) ? 1 : 0) << filled;
        if (++filled == Byte.SIZE) {
          putByte(next++, (byte) pending);
          pending = 0;
          filled = 0;
        }
      }
    }
    if (filled > 0) {
      putByte(next, (byte) pending);
    }
  }

  static void fixed(List<Slice> slices, int width, long target) {
    long next = target;
    for (Slice slice : slices) {
      switch (width) {
        case Long.BYTES -> longs(slice, next);
        case Integer.BYTES -> ints(slice, next);
        default -> cells(slice, width, next);
      }
      next += (long) (slice.to() - slice.from()) * width;
    }
  }

  private static void longs(Slice slice, long target) {
    long source = slice.column().values;
    int[] rows = slice.rows();
    for (int i = slice.from(), from = i, to = slice.to(); i < to; i++) {
      putLong(target + (i - from) * 8L, getLong(source + rows[i] * 8L));
    }
  }

  private static void ints(Slice slice, long target) {
    long source = slice.column().values;
    int[] rows = slice.rows();
    for (int i = slice.from(), from = i, to = slice.to(); i < to; i++) {
      putInt(target + (i - from) * 4L, getInt(source + rows[i] * 4L));
    }
  }

  private static void cells(Slice slice, long width, long target) {
    long source = slice.column().values;
    int[] rows = slice.rows();
    for (int i = slice.from(), from = i, to = slice.to(); i < to; i++) {
      RawMemory.copy(source + rows[i] * width, target + (i - from) * width, width);
    }
  }

  /** Returns the size of the data buffer that {@link #bytes} fills. */
  static long byteCount(List<Slice> slices, int width) {
    long total = 0;
    for (Slice slice : slices) {
      long offsets = slice.column().values;
      int[] rows = slice.rows();
      for (int i = slice.from(), to = slice.to(); i < to; i++) {
        total +=
            RawMemory.signed(offsets, width, rows[i] + 1L)
                - RawMemory.signed(offsets, width, rows[i]);
      }
    }
    return total;
  }

  static void bytes(List<Slice> slices, int width, long offsets, long data) {
    long end = 0;
    long written = 0;
    RawMemory.put(offsets, width, 0, 0);
    for (Slice slice : slices) {
      long sourceOffsets = slice.column().values;
      long sourceData = slice.column().data;
      int[] rows = slice.rows();
      for (int i = slice.from(), to = slice.to(); i < to; i++) {
        long start = RawMemory.signed(sourceOffsets, width, rows[i]);
        long size = RawMemory.signed(sourceOffsets, width, rows[i] + 1L) - start;
        RawMemory.copy(sourceData + start, data + end, size);
        end += size;
        RawMemory.put(offsets, width, ++written, end);
      }
    }
  }

  /** Returns the size of the data buffer that {@link #views} fills. */
  static long viewedCount(List<Slice> slices) {
    long total = 0;
    for (Slice slice : slices) {
      for (int i = slice.from(); i < slice.to(); i++) {
        long size = slice.column().sizeToCopy(slice.rows()[i]);
        total += size > Column.VIEW_INLINE_BYTES ? size : 0;
      }
    }
    return total;
  }

  /** Copies views, and what the long ones point at into a single data buffer. */
  static void views(List<Slice> slices, long views, long data) {
    long view = views;
    int end = 0;
    for (Slice slice : slices) {
      for (int i = slice.from(); i < slice.to(); i++) {
        int size = (int) slice.column().sizeToCopy(slice.rows()[i]);
        long start = size == 0 ? 0 : slice.column().start(slice.rows()[i]);
        putLong(view, size);
        putLong(view + Column.VIEW_BUFFER, 0);
        if (size <= Column.VIEW_INLINE_BYTES) {
          RawMemory.copy(start, view + Column.VIEW_PREFIX, size);
        } else {
          putInt(view + Column.VIEW_PREFIX, getInt(start));
          putInt(view + Column.VIEW_OFFSET, end);
          RawMemory.copy(start, data + end, size);
          end += size;
        }
        view += Column.VIEW_BYTES;
      }
    }
  }

  /** Lays lists end to end: with their sizes for a list view, else with a closing offset. */
  static void lists(List<Slice> slices, FieldShape shape, long offsets, long sizes) {
    boolean view = shape.layout() == ArrayLayout.LIST_VIEW;
    int width = shape.width();
    long end = 0;
    long written = 0;
    for (Slice slice : slices) {
      for (int i = slice.from(); i < slice.to(); i++) {
        long size = slice.column().sizeToCopy(slice.rows()[i]);
        if (view) {
          RawMemory.put(sizes, width, written, size);
        }
        RawMemory.put(offsets, width, written++, end);
        end += size;
      }
    }
    if (!view) {
      RawMemory.put(offsets, width, written, end);
    }
  }
}
