package dev.dovetail.arrow.internal.file;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.Gather;
import dev.dovetail.arrow.internal.column.PackedColumn;
import dev.dovetail.arrow.internal.column.Region;
import dev.dovetail.arrow.internal.column.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Memory that is freed all at once. Small requests share slabs, which grow with the arena. */
final class Arena implements AutoCloseable {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 64;
  private static final int MIN_SLAB_BYTES = 4 << 10;
  private static final int MAX_SLAB_BYTES = 256 << 10;
  private static final int ALIGNMENT = 16;

  /** The input is valid, but beyond a limit. */
  static final class TooLargeException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    TooLargeException(String message) {
      super(message);
    }
  }

  private final ShuffleMemory memory;
  private final List<ShuffleMemory.Slab> slabs = new ArrayList<>();
  private Region free = Region.EMPTY;
  private long bytes;

  Arena(ShuffleMemory memory) {
    this.memory = memory;
  }

  long bytes() {
    return bytes;
  }

  Region allocate(long size) throws IOException {
    if (size > MAX_BYTES) {
      throw new TooLargeException(
          "a column takes "
              + size
              + " bytes in one batch, and the limit is 2 GiB: save smaller batches");
    }
    int padded = (int) (size + ALIGNMENT - 1) & -ALIGNMENT;
    if (padded > free.size()) {
      int usual =
          (int) Math.max(MIN_SLAB_BYTES, Math.min(MAX_SLAB_BYTES, Long.highestOneBit(bytes)));
      if (padded > usual / 2) {
        return slab(padded).slice(0, size);
      }
      free = slab(usual);
    }
    Region region = free.slice(0, size);
    free = free.slice(padded, free.size() - padded);
    return region;
  }

  /** Copies rows, as a rule the entries of a dictionary, into this arena. */
  Column copy(FieldShape shape, List<Slice> entries) throws IOException {
    Gather gather = Gather.plan(shape, entries, Gather.MAX_VALUES);
    if (gather == null || gather.bytes() > MAX_BYTES) {
      throw new ArrowInputException(
          "the dictionary of column \"%s\" grows beyond 2 GiB, or beyond the indices of a dictionary within it"
              .formatted(shape.path()),
          null);
    }
    Region region = allocate(gather.bytes());
    gather.writeTo(region);
    return PackedColumn.read(shape, region);
  }

  /** Frees everything. The arena can be used again. */
  @Override
  public void close() {
    slabs.forEach(slab -> slab.release().run());
    slabs.clear();
    free = Region.EMPTY;
    bytes = 0;
  }

  private Region slab(int size) throws IOException {
    ShuffleMemory.Slab slab = memory.take(size);
    slabs.add(slab);
    bytes += size;
    return slab.region();
  }
}
