package dev.dovetail.spark.internal.rows;

import java.io.Serializable;
import java.util.NoSuchElementException;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import scala.Function1;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/**
 * Reads {@link UnsafeRowPacker}'s chunks where they lie, through one row object that moves along.
 */
final class UnsafeRowUnpacker extends AbstractIterator<InternalRow> {

  private final Iterator<byte[]> chunks;
  private final UnsafeRow row;
  private byte[] chunk = new byte[0];
  private int offset;

  private UnsafeRowUnpacker(Iterator<byte[]> chunks, int columns) {
    this.chunks = chunks;
    this.row = new UnsafeRow(columns);
  }

  static RDD<InternalRow> rows(RDD<byte[]> chunks, int columns) {
    var unpack =
        (Function1<Iterator<byte[]>, Iterator<InternalRow>> & Serializable)
            partition -> new UnsafeRowUnpacker(partition, columns);
    return chunks.mapPartitions(unpack, true, ClassTag.apply(InternalRow.class));
  }

  /** No chunk is empty. */
  @Override
  public boolean hasNext() {
    return offset < chunk.length || chunks.hasNext();
  }

  @Override
  public InternalRow next() {
    if (offset == chunk.length) {
      if (!chunks.hasNext()) {
        throw new NoSuchElementException();
      }
      chunk = chunks.next();
      offset = UnsafeRowPacker.FIRST_ROW_OFFSET;
    }
    long at = (long) Platform.BYTE_ARRAY_OFFSET + offset;
    int size = Platform.getInt(chunk, at);
    row.pointTo(chunk, at + Integer.BYTES, size);
    offset += Integer.BYTES + size;
    return row;
  }
}
