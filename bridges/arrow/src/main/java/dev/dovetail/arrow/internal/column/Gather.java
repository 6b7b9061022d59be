package dev.dovetail.arrow.internal.column;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A plan to copy chosen rows of one or more columns into one {@link PackedColumn}. Its size is
 * exact, so the rows go straight into memory that was allocated once.
 */
public final class Gather {
  /** The most values at one level of a column: each takes an integer on the heap while planning. */
  public static final int MAX_VALUES = 1 << 27;

  private final FieldShape shape;
  private final List<Slice> slices;
  private final int rows;
  private final long[] sizes = new long[PackedColumn.BUFFERS];
  private final List<Gather> children = new ArrayList<>();
  private @Nullable UsedEntries entries;
  private long bytes;

  private Gather(FieldShape shape, List<Slice> slices) {
    this.shape = shape;
    this.slices = slices;
    this.rows = Math.toIntExact(Slice.count(slices));
  }

  /**
   * Plans a copy. Returns null if fewer rows must be taken at once: their lists have more than
   * {@code maxValues} items, or their dictionaries more entries than an index can count.
   */
  public static @Nullable Gather plan(FieldShape shape, List<Slice> slices, int maxValues) {
    Gather gather = new Gather(shape, slices);
    return gather.planChildren(maxValues) ? gather.measure() : null;
  }

  public int rows() {
    return rows;
  }

  /** Returns the size of the packed column. */
  public long bytes() {
    return bytes;
  }

  /** Packs the rows into memory of at least {@link #bytes}, which must be under 2 GiB. */
  public void writeTo(Region memory) {
    write(new PackedColumn(memory.slice(0, bytes)));
  }

  private boolean planChildren(int maxValues) {
    switch (shape.layout()) {
      case STRUCT -> {
        for (int i = 0; i < shape.children().size(); i++) {
          List<Slice> members = new ArrayList<>(slices.size());
          for (Slice slice : slices) {
            members.add(slice.member(i));
          }
          if (!planChild(members, maxValues)) {
            return false;
          }
        }
        return true;
      }
      case LIST, LIST_VIEW, FIXED_LIST -> {
        return slices.stream().mapToLong(Slice::size).sum() <= maxValues
            && planChild(slices.stream().map(Slice::items).toList(), maxValues);
      }
      case DICTIONARY -> {
        entries = new UsedEntries(slices);
        return Slice.count(entries.entries()) <= shape.maxEntries()
            && planChild(entries.entries(), maxValues);
      }
      default -> {
        return true;
      }
    }
  }

  private boolean planChild(List<Slice> chosen, int maxValues) {
    Gather child = plan(shape.children().get(children.size()), chosen, maxValues);
    return child != null && children.add(child);
  }

  private Gather measure() {
    for (Slice slice : slices) {
      if (slice.column().validity != 0) {
        sizes[0] = RawMemory.bitmapBytes(rows);
      }
    }
    long slots = (long) rows * shape.width();
    sizes[1] =
        switch (shape.layout()) {
          case NULL, STRUCT, FIXED_LIST -> 0;
          case BOOL -> RawMemory.bitmapBytes(rows);
          case FIXED, VIEW, LIST_VIEW, DICTIONARY -> slots;
          case BYTES, LIST -> slots + shape.width();
        };
    sizes[2] =
        switch (shape.layout()) {
          case BYTES -> CopyKernels.byteCount(slices, shape.width());
          case VIEW -> CopyKernels.viewedCount(slices);
          case LIST_VIEW -> slots;
          default -> 0;
        };
    bytes = PackedColumn.HEADER_BYTES;
    for (long size : sizes) {
      bytes += PackedColumn.padded(size);
    }
    for (Gather child : children) {
      bytes += child.bytes;
    }
    return this;
  }

  private void write(PackedColumn out) {
    long[] buffers = out.startArray(rows, sizes);
    if (sizes[0] > 0) {
      CopyKernels.bits(slices, column -> column.validity, buffers[0]);
    }
    switch (shape.layout()) {
      case NULL, STRUCT, FIXED_LIST -> {}
      case BOOL -> CopyKernels.bits(slices, column -> column.values, buffers[1]);
      case FIXED -> CopyKernels.fixed(slices, shape.width(), buffers[1]);
      case BYTES -> CopyKernels.bytes(slices, shape.width(), buffers[1], buffers[2]);
      case VIEW -> CopyKernels.views(slices, buffers[1], buffers[2]);
      case LIST, LIST_VIEW -> CopyKernels.lists(slices, shape, buffers[1], buffers[2]);
      case DICTIONARY -> Objects.requireNonNull(entries).writeIndices(slices, buffers[1]);
    }
    for (Gather child : children) {
      child.write(out);
    }
  }
}
