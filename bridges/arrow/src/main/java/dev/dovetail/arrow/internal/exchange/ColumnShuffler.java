package dev.dovetail.arrow.internal.exchange;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.Gather;
import dev.dovetail.arrow.internal.column.PackedColumn;
import dev.dovetail.arrow.internal.column.Partitioner;
import dev.dovetail.arrow.internal.column.Region;
import dev.dovetail.arrow.internal.column.TypeText;
import dev.dovetail.buffer.Buffer;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.Shuffler;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A shuffle whose chunks are packed batches. Any thread may call it.
 *
 * <p>A chunk's metadata is a checksum of the packing's version, the columns and the keys, so that
 * no rank reads another's bytes as the wrong type, or joins rows that were placed differently.
 */
public final class ColumnShuffler implements AutoCloseable {
  private final String name;
  private final FieldShape shape;
  private final byte[] schemaChecksum;

  private final Partitioner partitioner;
  private final Shuffler shuffler;

  /** Opens the shuffle; {@code keys} are the positions of the key columns. */
  public ColumnShuffler(
      Context context, String name, FieldShape shape, List<Integer> keys, int partitions) {
    this.name = name;
    this.shape = shape;
    CRC32C checksum = new CRC32C();
    checksum.update((PackedColumn.VERSION + TypeText.of(shape.field()) + keys).getBytes(UTF_8));
    schemaChecksum = ByteBuffer.allocate(Integer.BYTES).putInt((int) checksum.getValue()).array();

    partitioner = new Partitioner(shape, keys, partitions, context.maxChunkBytes());
    shuffler = context.shuffler(name, partitions);
  }

  public Shuffler shuffler() {
    return shuffler;
  }

  /** Sends all rows of the batches, or else cancels the shuffle. */
  public void insert(List<Column> batches) throws InterruptedException {
    try {
      partitioner.partition(batches, this::send);
    } catch (InterruptedException | RuntimeException | Error e) {
      shuffler.cancel("a batch could not be inserted: " + e);
      throw e;
    }
  }

  /** Returns a chunk's rows, which lie in its payload. */
  public Column unpack(Chunk chunk) {
    if (!Arrays.equals(chunk.metadata(), schemaChecksum)) {
      throw new IllegalStateException(
          "shuffle \"%s\": rank %d opened it with other columns, other keys or another release of the Arrow bridge"
              .formatted(name, chunk.source()));
    }
    return PackedColumn.read(shape, Region.of(chunk.payload().byteBuffer()));
  }

  @Override
  public void close() {
    shuffler.close();
  }

  private void send(int partition, Gather rows) throws InterruptedException {
    Buffer payload = shuffler.allocate((int) rows.bytes());
    try {
      rows.writeTo(Region.of(payload.byteBuffer()));
    } catch (RuntimeException | Error e) {
      payload.close();
      throw e;
    }
    shuffler.insert(partition, Chunk.of(schemaChecksum, payload));
  }
}
