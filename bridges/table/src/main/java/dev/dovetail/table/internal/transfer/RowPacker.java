package dev.dovetail.table.internal.transfer;

import dev.dovetail.table.internal.row.KeyHash;
import dev.dovetail.table.internal.row.RowSink;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Packs rows into one chunk for each owner, so memory does not grow with the partition count.
 * Partition p belongs to rank p modulo the rank count. A chunk is a run of pieces:
 *
 * <pre>
 * | partition: int32 | length: int32 | the row and its line feed |      (little-endian)
 * </pre>
 *
 * A row too long for a chunk goes as several pieces. Each but the last fills a chunk, and states as
 * its length the negated count of the row's bytes from there to the end.
 */
final class RowPacker {
  static final int PIECE_HEADER_BYTES = 2 * Integer.BYTES;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  /** Takes a full chunk. The array is only lent. */
  @FunctionalInterface
  interface ChunkSender {
    void send(int owner, byte[] chunk, int length) throws IOException, InterruptedException;
  }

  private final int partitions;
  private final long seed;
  private final ChunkSender sender;
  private final byte[][] chunks;
  private final int[] filled;
  private long rows;

  RowPacker(int partitions, long seed, int ranks, int chunkBytes, ChunkSender sender) {
    this.partitions = partitions;
    this.seed = seed;
    this.sender = sender;
    this.chunks = new byte[Math.min(ranks, partitions)][chunkBytes];
    this.filled = new int[chunks.length];
  }

  /** Takes a row, as {@link RowSink#row} does. */
  void add(long keyHash, byte[] bytes, int offset, int length)
      throws IOException, InterruptedException {
    int partition = KeyHash.partition(keyHash, seed, partitions);
    int owner = partition % chunks.length;
    byte[] chunk = chunks[owner];
    while (filled[owner] + PIECE_HEADER_BYTES + length + 1 > chunk.length) {
      if (filled[owner] == 0) {
        int piece = chunk.length - PIECE_HEADER_BYTES;
        put(owner, partition, -(length + 1), bytes, offset, piece);
        offset += piece;
        length -= piece;
      }
      flush(owner);
    }
    put(owner, partition, length + 1, bytes, offset, length);
    chunk[filled[owner]++] = '\n';
    rows++;
  }

  /** Sends the chunks that are not full. */
  void finish() throws IOException, InterruptedException {
    for (int owner = 0; owner < chunks.length; owner++) {
      if (filled[owner] > 0) {
        flush(owner);
      }
    }
  }

  long rows() {
    return rows;
  }

  private void put(int owner, int partition, int stated, byte[] bytes, int offset, int length) {
    byte[] chunk = chunks[owner];
    int at = filled[owner];
    INTS.set(chunk, at, partition);
    INTS.set(chunk, at + Integer.BYTES, stated);
    System.arraycopy(bytes, offset, chunk, at + PIECE_HEADER_BYTES, length);
    filled[owner] = at + PIECE_HEADER_BYTES + length;
  }

  private void flush(int owner) throws IOException, InterruptedException {
    sender.send(owner, chunks[owner], filled[owner]);
    filled[owner] = 0;
  }
}
