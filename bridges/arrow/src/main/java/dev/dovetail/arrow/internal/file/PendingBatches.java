package dev.dovetail.arrow.internal.file;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.exchange.ColumnShuffler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Batches that were read and are not yet sent. Sending them together keeps chunks, and so the
 * batches of the output, from shrinking to a few rows when there are many partitions.
 */
final class PendingBatches implements AutoCloseable {
  /** Bounds the heap: each array of each batch is a few objects. */
  private static final int MAX_ARRAYS = 1 << 15;

  private static final long BYTES_PER_PARTITION = 256 << 10;

  private final ColumnShuffler shuffler;
  private final long maxBytes;
  private final int maxBatches;
  private final Arena arena;
  private final List<Column> batches = new ArrayList<>();
  private final List<Arena> retired = new ArrayList<>();
  private long retiredBytes;

  PendingBatches(ColumnShuffler shuffler, FieldShape shape, int partitions, ShuffleMemory memory) {
    this.shuffler = shuffler;
    maxBytes = Math.min(memory.allowanceBytes() / 3, partitions * BYTES_PER_PARTITION);
    maxBatches = Math.max(1, MAX_ARRAYS / shape.flattened().size());
    arena = new Arena(memory);
  }

  void add(IpcReader reader, IpcBlock block) throws IOException, InterruptedException {
    if (arena.bytes() + retiredBytes + block.bodyBytes() > maxBytes
        || batches.size() == maxBatches) {
      send();
    }
    batches.add(reader.readBatch(block, arena));
  }

  /** Takes over memory that the waiting batches may still point into. */
  void retire(Arena dictionary) {
    if (batches.isEmpty()) {
      dictionary.close();
    } else {
      retired.add(dictionary);
      retiredBytes += dictionary.bytes();
    }
  }

  /** Sends the batches if the dictionaries that wait with them have reached the size limit. */
  void sendIfFull() throws InterruptedException {
    if (arena.bytes() + retiredBytes > maxBytes) {
      send();
    }
  }

  void send() throws InterruptedException {
    try {
      shuffler.insert(batches, shuffler.placement());
    } catch (IllegalArgumentException e) {
      throw new ArrowInputException(String.valueOf(e.getMessage()), e);
    }
    close();
  }

  @Override
  public void close() {
    batches.clear();
    arena.close();
    retired.forEach(Arena::close);
    retired.clear();
    retiredBytes = 0;
  }
}
