package dev.dovetail.arrow.internal.file;

import static org.apache.arrow.vector.util.DataSizeRoundingUtil.roundUpTo8Multiple;

import dev.dovetail.arrow.internal.column.ArrayLayout;
import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.Region;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowMessage;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/**
 * Writes one batch or dictionary as an IPC message, straight from the memory of a packed column.
 */
final class MessageWriter {
  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<ArrowBuf> buffers = new ArrayList<>();
  private final List<Long> dataBufferCounts = new ArrayList<>();

  private MessageWriter(List<Column> columns) {
    columns.forEach(this::flatten);
  }

  static ArrowBlock writeBatch(Column batch, FileChannel out) throws IOException {
    MessageWriter writer = new MessageWriter(batch.children());
    return writer.write(writer.batch(batch.length()), out);
  }

  static ArrowBlock writeDictionary(long id, Column entries, FileChannel out) throws IOException {
    MessageWriter writer = new MessageWriter(List.of(entries));
    return writer.write(new ArrowDictionaryBatch(id, writer.batch(entries.length()), false), out);
  }

  private void flatten(Column column) {
    nodes.add(new ArrowFieldNode(column.length(), column.nulls()));
    column.buffers().forEach(region -> buffers.add(region.arrowBuf(ReferenceManager.NO_OP)));
    if (column.shape().layout() == ArrayLayout.VIEW) {
      dataBufferCounts.add((long) column.buffers().size() - ArrayLayout.VIEW.buffers());
    }
    if (column.shape().layout() != ArrayLayout.DICTIONARY) {
      column.children().forEach(this::flatten);
    }
  }

  private ArrowRecordBatch batch(int rows) {
    return new ArrowRecordBatch(
        rows, nodes, buffers, NoCompressionCodec.DEFAULT_BODY_COMPRESSION, dataBufferCounts, true);
  }

  /** Arrow's own serializer would make a system call for each buffer and each padding. */
  private ArrowBlock write(ArrowMessage message, FileChannel out) throws IOException {
    ByteBuffer metadata = MessageSerializer.serializeMetadata(message, IpcOption.DEFAULT);
    long bodyBytes = message.computeBodyLength();
    int length = roundUpTo8Multiple(metadata.remaining());
    ByteBuffer frame =
        ByteBuffer.allocate(2 * Integer.BYTES + length).order(ByteOrder.LITTLE_ENDIAN);
    frame.putInt(IpcSource.CONTINUATION).putInt(length).put(metadata).clear();
    List<ByteBuffer> parts = new ArrayList<>(List.of(frame));
    for (ArrowBuf buffer : buffers) {
      if (buffer.capacity() > 0) {
        // A packed buffer is followed by its zero padding already.
        parts.add(new Region(buffer.memoryAddress(), roundUpTo8Multiple(buffer.capacity())).view());
      }
    }
    ArrowBlock block = new ArrowBlock(out.position(), frame.capacity(), bodyBytes);
    ByteBuffer[] all = parts.toArray(ByteBuffer[]::new);
    for (long left = frame.capacity() + bodyBytes; left > 0; ) {
      left -= out.write(all);
    }
    return block;
  }
}
