package dev.dovetail.arrow.internal.column;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Sorts the rows of batches by partition, and plans chunks of them. Holds no state between calls.
 */
public final class Partitioner {
  /** Large enough to hide the cost of a chunk, small enough to be sent while still in the cache. */
  private static final int USUAL_CHUNK_BYTES = 1 << 20;

  private static final int USUAL_BYTES_PER_ARRAY = 4096;
  private static final int USUAL_MAX_VALUES = 1 << 22;
  private static final int HASH_ROWS = 1024;

  /** Receives the planned chunks, those of one partition in the order of their rows. */
  public interface GatherSink {
    /** Takes a plan, which is valid until this call returns. */
    void accept(int partition, Gather chunk) throws InterruptedException;
  }

  private record Range(Column batch, int from, int rows) {}

  private final FieldShape shape;
  private final List<Integer> keys;
  private final int partitions;
  private final int maxChunkBytes;
  private final long usualChunkBytes;
  private final int blockRows;

  /** Prepares for batches of one shape; {@code keys} are the positions of the key columns. */
  public Partitioner(FieldShape shape, List<Integer> keys, int partitions, int maxChunkBytes) {
    this.shape = shape;
    this.keys = List.copyOf(keys);
    this.partitions = partitions;
    this.maxChunkBytes = maxChunkBytes;
    long wide = (long) shape.flattened().size() * USUAL_BYTES_PER_ARRAY;
    usualChunkBytes = Math.min(maxChunkBytes, Math.max(USUAL_CHUNK_BYTES, wide));
    blockRows = (int) Math.max(1 << 16, Math.min(1 << 20, partitions * 4096L));
  }

  /**
   * Plans chunks for all rows. Small batches that are given together share chunks.
   *
   * @throws IllegalArgumentException if one row alone is larger than a chunk may be
   */
  public void partition(List<Column> batches, GatherSink sink) throws InterruptedException {
    List<Range> block = new ArrayList<>();
    int rows = 0;
    for (Column batch : batches) {
      for (int from = 0; from < batch.length; ) {
        int taken = Math.min(batch.length - from, blockRows - rows);
        block.add(new Range(batch, from, taken));
        from += taken;
        rows += taken;
        if (rows == blockRows) {
          partitionBlock(block, rows, sink);
          block.clear();
          rows = 0;
        }
      }
    }
    if (rows > 0) {
      partitionBlock(block, rows, sink);
    }
  }

  /** A counting sort, which keeps the order of rows within a partition. */
  private void partitionBlock(List<Range> block, int rows, GatherSink sink)
      throws InterruptedException {
    int[] next = new int[partitions];
    int[] targets = targets(block, rows, next);
    for (int partition = 0, start = 0; partition < partitions; partition++) {
      int count = next[partition];
      next[partition] = start;
      start += count;
    }
    int[] sorted = new int[rows];
    boolean several = block.size() > 1;
    Column[] batches = new Column[several ? rows : 0];
    int position = 0;
    for (Range range : block) {
      for (int row = range.from(), end = row + range.rows(); row < end; row++) {
        int place = next[targets[position++]]++;
        sorted[place] = row;
        if (several) {
          batches[place] = range.batch();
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

  private int[] targets(List<Range> block, int rows, int[] counts) {
    int[] targets = new int[rows];
    long[] hashes = new long[Math.min(rows, HASH_ROWS)];
    int position = 0;
    for (Range range : block) {
      List<ColumnHash> columns = new ArrayList<>(keys.size());
      for (int key : keys) {
        columns.add(new ColumnHash(range.batch().children().get(key), range.rows()));
      }
      for (int done = 0; done < range.rows(); done += HASH_ROWS) {
        int count = Math.min(HASH_ROWS, range.rows() - done);
        Arrays.fill(hashes, 0, count, 0);
        for (ColumnHash column : columns) {
          column.fold(range.from() + done, count, hashes);
        }
        for (int i = 0; i < count; i++) {
          int partition = ColumnHash.partition(hashes[i], partitions);
          targets[position++] = partition;
          counts[partition]++;
        }
      }
    }
    return targets;
  }

  private void emit(int partition, List<Slice> slices, GatherSink sink)
      throws InterruptedException {
    long rows = Slice.count(slices);
    Gather chunk = Gather.plan(shape, slices, rows == 1 ? Gather.MAX_VALUES : USUAL_MAX_VALUES);
    if (chunk != null && chunk.bytes() <= (rows == 1 ? maxChunkBytes : usualChunkBytes)) {
      sink.accept(partition, chunk);
    } else if (rows > 1) {
      // Aims a little low, so that uneven rows seldom need a second split.
      long wanted = chunk == null ? 2 : chunk.bytes() * 33 / 32 / usualChunkBytes + 1;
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
