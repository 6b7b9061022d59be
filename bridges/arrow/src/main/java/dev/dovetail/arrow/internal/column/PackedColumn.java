package dev.dovetail.arrow.internal.column;

import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;
import static org.apache.arrow.memory.util.MemoryUtil.putLong;

import java.util.ArrayList;
import java.util.List;

/**
 * A cursor over a packed column: a whole array tree, dictionaries included, in one stretch of
 * memory. The buffers are Arrow's own, so unpacking copies nothing.
 *
 * <pre>
 * array := rows:int32 size0:int32 size1:int32 size2:int32  buffer0 buffer1 buffer2  array*
 * </pre>
 *
 * <p>Each buffer is padded with zeros to 16 bytes. An empty validity bitmap means no nulls; a view
 * has one data buffer; the children follow their parent.
 */
public final class PackedColumn {
  /** Rises when the layout above changes. */
  public static final int VERSION = 1;

  static final int BUFFERS = 3;
  static final int HEADER_BYTES = 16;

  private final Region memory;
  private long position;

  PackedColumn(Region memory) {
    this.memory = memory;
  }

  /** Returns the column that lies packed in some memory. */
  public static Column read(FieldShape shape, Region memory) {
    return new PackedColumn(memory).readArray(shape);
  }

  static long padded(long bytes) {
    return (bytes + 15) & -16;
  }

  private Column readArray(FieldShape shape) {
    long header = next(HEADER_BYTES).address();
    int count = shape.layout() == ArrayLayout.VIEW ? BUFFERS : shape.layout().buffers();
    List<Region> buffers = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      buffers.add(next(getInt(header + 4L * (i + 1))));
    }
    List<Column> children = new ArrayList<>(shape.children().size());
    for (FieldShape child : shape.children()) {
      children.add(readArray(child));
    }
    boolean mayHaveNulls = count > 0 && buffers.get(0).size() > 0;
    return Column.of(shape, getInt(header), mayHaveNulls, buffers, children);
  }

  /** Writes an array's header and padding, and returns the addresses of its buffers. */
  long[] startArray(int rows, long[] sizes) {
    long header = next(HEADER_BYTES).address();
    putInt(header, rows);
    long[] addresses = new long[BUFFERS];
    for (int i = 0; i < BUFFERS; i++) {
      putInt(header + 4L * (i + 1), (int) sizes[i]);
      long padded = padded(sizes[i]);
      addresses[i] = next(padded).address();
      if (padded > sizes[i]) {
        putLong(addresses[i] + padded - 16, 0);
        putLong(addresses[i] + padded - 8, 0);
      }
    }
    return addresses;
  }

  private Region next(long bytes) {
    Region region = memory.slice(position, bytes);
    position += padded(bytes);
    return region;
  }
}
