package dev.dovetail.spark.internal.rows;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.Shuffler;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Copies rows, as Spark lays them out, into one open chunk for each partition, and inserts a chunk
 * when it is full. Numbers have 4 bytes, in the native order that the rows have too.
 *
 * <pre>
 * | row count | size | row | size | row | ...
 * </pre>
 */
final class UnsafeRowPacker implements AutoCloseable {
  static final int FIRST_ROW_OFFSET = Integer.BYTES;

  // Chunks end up as arrays on the heap, and G1 wastes space on those of 512 KiB or more.
  private static final int LARGEST_TARGET_BYTES = 256 << 10;
  private static final int SMALLEST_TARGET_BYTES = 256;
  // Open chunks cannot spill, so together they take at most this part of the budget.
  private static final int BUDGET_DIVISOR = 4;

  private static final class Open {
    final Buffer buffer;
    final ByteBuffer view;
    int rows;

    Open(Buffer buffer) {
      this.buffer = buffer;
      this.view = buffer.byteBuffer().order(ByteOrder.nativeOrder()).position(FIRST_ROW_OFFSET);
    }
  }

  private final Shuffler shuffler;
  private final @Nullable Open[] open;
  private final int targetBytes;
  private final int maxChunkBytes;

  UnsafeRowPacker(Context context, Shuffler shuffler) {

    this.shuffler = shuffler;
    this.maxChunkBytes = context.maxChunkBytes();
    long share =
        context.bufferResource().usage().limitBytes() / BUDGET_DIVISOR / shuffler.partitions();
    if (share < SMALLEST_TARGET_BYTES) {
      throw new IllegalArgumentException(
          "%d partitions need a spark.dovetail.memory.limit of at least %dKiB"
              .formatted(
                  shuffler.partitions(),
                  (long) shuffler.partitions() * SMALLEST_TARGET_BYTES * BUDGET_DIVISOR / 1024));
    }
    this.targetBytes =
        (int) Long.highestOneBit(Math.min(share, Math.min(LARGEST_TARGET_BYTES, maxChunkBytes)));
    this.open = new Open[shuffler.partitions()];
  }

  static int rowsIn(byte[] chunk) {
    return Platform.getInt(chunk, Platform.BYTE_ARRAY_OFFSET);
  }

  void add(int partition, UnsafeRow row) throws InterruptedException {
    int size = row.getSizeInBytes();
    Open chunk = open[partition];
    if (chunk == null || chunk.view.remaining() - Integer.BYTES < size) {
      chunk = begin(partition, size);
    }
    chunk.view.putInt(size);
    if (row.getBaseObject() instanceof byte[] array) {
      chunk.view.put(array, (int) (row.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET), size);
    } else {
      chunk.view.put(row.getBytes());
    }
    chunk.rows++;
    if (chunk.view.capacity() > targetBytes) {
      insert(partition);
    }
  }

  /** Inserts the chunks that are still open. */
  void flush() throws InterruptedException {
    for (int partition = 0; partition < open.length; partition++) {
      insert(partition);
    }
  }

  /** Frees the chunks that a failure left open. */
  @Override
  public void close() {
    for (Open chunk : open) {
      if (chunk != null) {
        chunk.buffer.close();
      }
    }
  }

  private Open begin(int partition, int rowBytes) throws InterruptedException {
    long needed = (long) FIRST_ROW_OFFSET + Integer.BYTES + rowBytes;
    if (needed > maxChunkBytes) {
      throw new IllegalArgumentException(
          ("a row of %d bytes does not fit in a chunk of %d: raise spark.dovetail.memory.limit or"
                  + " spark.dovetail.max.chunk.size")
              .formatted(rowBytes, maxChunkBytes));
    }
    insert(partition);
    Open chunk = new Open(shuffler.allocate(Math.max(targetBytes, (int) needed)));
    open[partition] = chunk;
    return chunk;
  }

  private void insert(int partition) throws InterruptedException {
    Open chunk = open[partition];
    if (chunk != null) {
      open[partition] = null;
      chunk.view.putInt(0, chunk.rows);
      chunk.buffer.truncate(chunk.view.position());
      shuffler.insert(partition, Chunk.of(chunk.buffer));
    }
  }
}
