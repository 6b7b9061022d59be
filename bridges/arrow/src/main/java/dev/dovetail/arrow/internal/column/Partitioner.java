package dev.dovetail.arrow.internal.column;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the rows of batches by partition, and plans chunks of them. Holds no state between calls.
 */
public final class Partitioner {
  /** Large enough to hide the cost of a chunk, small enough to be sent while still in the cache. */
  private static final int USUAL_CHUNK_BYTES = 1 << 20;

  /** A query's limit may be far below the rank's, which bounds the largest chunk. */
  private static final int CHUNKS_IN_LIMIT = 8;

  private static final int USUAL_BYTES_PER_ARRAY = 4096;
  private static final int USUAL_MAX_VALUES = 1 << 22;

  /** Bounds the heap of a block whose rows are repeated. */
  private static final int MAX_COPIES = 1 << 23;

  /** Receives the planned chunks, those of one partition in the order of their rows. */
  public interface GatherSink {
    /** Takes a plan, which is valid as long as the batches are. */
    void accept(int partition, Gather chunk) throws InterruptedException;
  }

  private record Range(Column batch, int from, int rows) {}

  private final FieldShape shape;
  private final List<Integer> keys;
  private final int partitions;
  private final int maxChunkBytes;
  private final long usualChunkBytes;
  private final int usualBlockRows;

  /** Prepares for batches of one shape; {@code keys} are the positions of the key columns. */
  public Partitioner(
      FieldShape shape,
      List<Integer> keys,
      int partitions,
      int maxChunkBytes,
      long memoryLimitBytes) {
    this.shape = shape;
    this.keys = List.copyOf(keys);
    this.partitions = partitions;
    this.maxChunkBytes = maxChunkBytes;
    long wide = (long) shape.flattened().size() * USUAL_BYTES_PER_ARRAY;
    usualChunkBytes =
        Math.min(
            Math.min(maxChunkBytes, memoryLimitBytes / CHUNKS_IN_LIMIT),
            Math.max(USUAL_CHUNK_BYTES, wide));
    usualBlockRows = (int) Math.max(1 << 16, Math.min(1 << 20, partitions * 4096L));
  }

  /**
   * Plans chunks for all rows. Small batches that are given together share chunks.
   *
   * @throws IllegalArgumentException if one row alone is larger than a chunk may be
   */
  public void partition(List<Column> batches, RowPlacement placement, GatherSink sink)
      throws InterruptedException {
    int blockRows = Math.min(usualBlockRows, MAX_COPIES / placement.mostCopies());
    List<Range> block = new ArrayList<>();
    int rows = 0;
    for (Column batch : batches) {
      for (int from = 0; from < batch.length; ) {
        int taken = Math.min(batch.length - from, blockRows - rows);
        block.add(new Range(batch, from, taken));
        from += taken;
        rows += taken;
        if (rows == blockRows) {
          partitionBlock(block, rows, placement, sink);
          block.clear();
          rows = 0;
        }
      }
    }
    if (rows > 0) {
      partitionBlock(block, rows, placement, sink);
    }
  }

  /** A counting sort, which keeps the order of rows within a partition. */
  private void partitionBlock(List<Range> block, int rows, RowPlacement placement, GatherSink sink)
      throws InterruptedException {
    int[] targets = new int[rows];
    int[] copies = placement.mostCopies() > 1 ? new int[rows] : null;
    int placed = 0;
    for (Range range : block) {
      for (KeyRun run = new KeyRun(range.batch(), keys, range.from(), range.rows());
          run.next();
          placed += run.rows()) {
        placement.place(run, targets, placed);
        if (copies != null) {
          placement.countCopies(run, copies, placed);
        }
      }
    }
    int[] next = starts(targets, copies);
    int[] sorted = new int[next[partitions]];
    boolean several = block.size() > 1;
    Column[] batches = new Column[several ? sorted.length : 0];
    int position = 0;
    for (Range range : block) {
      for (int row = range.from(), end = row + range.rows(); row < end; row++, position++) {
        int place = next[targets[position]]++;
        sorted[place] = row;
        if (several) {
          batches[place] = range.batch();
        }
        for (int copy = 1; copies != null && copy < copies[position]; copy++) {
          place = next[(targets[position] + copy) % partitions]++;
          sorted[place] = row;
          if (several) {
            batches[place] = range.batch();
          }
        }
      }
    }
    for (int partition = 0, start = 0; partition < partitions; start = next[partition++]) {
      int end = next[partition];
      if (start < end) {
        List<Slice> slices =
            several
                ? Slice.runs(batches, sorted, start, end)
                : List.of(new Slice(block.get(0).batch(), sorted, start, end));
        emit(partition, slices, sink);
      }
    }
  }

  /** Returns where each partition's rows begin in the sorted order, and then where the last end. */
  private int[] starts(int[] targets, int @Nullable [] copies) {
    int[] starts = new int[partitions + 1];
    for (int target : targets) {
      starts[target + 1]++;
    }
    for (int row = 0; copies != null && row < copies.length; row++) {
      for (int copy = 1; copy < copies[row]; copy++) {
        starts[(targets[row] + copy) % partitions + 1]++;
      }
    }
    for (int partition = 0; partition < partitions; partition++) {
      starts[partition + 1] += starts[partition];
    }
    return starts;
  }

  private void emit(int partition, List<Slice> slices, GatherSink sink)
      throws InterruptedException {
    long rows = Slice.count(slices);
    Gather chunk = Gather.plan(shape, slices, rows == 1 ? Gather.MAX_VALUES : USUAL_MAX_VALUES);
    if (chunk != null && chunk.bytes() <= (rows == 1 ? maxChunkBytes : usualChunkBytes)) {
      sink.accept(partition, chunk);
    } else if (rows > 1) {
      // Aims a little low, so that uneven rows seldom need a second split.
      long wanted = chunk == null ? 2 : chunk.bytes() * 33 / 32 / Math.max(1, usualChunkBytes) + 1;
      long pieces = Math.min(rows, wanted);
      for (long i = 0; i < pieces; i++) {
        emit(partition, Slice.range(slices, rows * i / pieces, rows * (i + 1) / pieces), sink);
      }
    } else if (chunk == null) {
      throw new IllegalArgumentException(
          "a row has more than " + Gather.MAX_VALUES + " list items in one column");
    } else {
      throw new IllegalArgumentException(
          "a row takes %d bytes, but the largest chunk is %d bytes: raise the memory limit or the largest chunk size"
              .formatted(chunk.bytes(), maxChunkBytes));
    }
  }
}
