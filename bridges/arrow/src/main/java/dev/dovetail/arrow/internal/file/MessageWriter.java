package dev.dovetail.arrow.internal.file;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.dovetail.arrow.internal.column.ArrayLayout;
import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.Region;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/**
 * Writes one batch or dictionary as an IPC message, straight from the memory of a packed column.
 */
final class MessageWriter {
  private final List<Column> arrays = new ArrayList<>();
  private final List<Region> buffers = new ArrayList<>();
  private final FlatBufferBuilder builder = new FlatBufferBuilder();
  private long bodyBytes;

  private MessageWriter(List<Column> columns) {
    columns.forEach(this::flatten);
  }

  static ArrowBlock writeBatch(Column batch, FileChannel out) throws IOException {
    MessageWriter writer = new MessageWriter(batch.children());
    return writer.write(MessageHeader.RecordBatch, writer.header(batch.length()), out);
  }

  static ArrowBlock writeDictionary(long id, Column entries, FileChannel out) throws IOException {
    MessageWriter writer = new MessageWriter(List.of(entries));
    int data = writer.header(entries.length());
    int header = DictionaryBatch.createDictionaryBatch(writer.builder, id, data, false);
    return writer.write(MessageHeader.DictionaryBatch, header, out);
  }

  private void flatten(Column column) {
    arrays.add(column);
    for (Region buffer : column.buffers()) {
      buffers.add(buffer);
      bodyBytes += padded(buffer.size());
    }
    if (column.shape().layout() != ArrayLayout.DICTIONARY) {
      column.children().forEach(this::flatten);
    }
  }

  /** Flatbuffers builds each vector from its end. */
  private int header(int rows) {
    RecordBatch.startNodesVector(builder, arrays.size());
    for (int i = arrays.size() - 1; i >= 0; i--) {
      FieldNode.createFieldNode(builder, arrays.get(i).length(), arrays.get(i).nulls());
    }
    int nodes = builder.endVector();
    RecordBatch.startBuffersVector(builder, buffers.size());
    long offset = bodyBytes;
    for (int i = buffers.size() - 1; i >= 0; i--) {
      offset -= padded(buffers.get(i).size());
      Buffer.createBuffer(builder, offset, buffers.get(i).size());
    }
    int layout = builder.endVector();
    long[] dataBuffers =
        arrays.stream()
            .filter(array -> array.shape().layout() == ArrayLayout.VIEW)
            .mapToLong(array -> array.buffers().size() - ArrayLayout.VIEW.buffers())
            .toArray();
    int counts =
        dataBuffers.length == 0
            ? 0
            : RecordBatch.createVariadicBufferCountsVector(builder, dataBuffers);
    return RecordBatch.createRecordBatch(builder, rows, nodes, layout, 0, counts);
  }

  private ArrowBlock write(byte type, int header, FileChannel out) throws IOException {
    ByteBuffer metadata =
        MessageSerializer.serializeMessage(builder, type, header, bodyBytes, IpcOption.DEFAULT);
    int length = (int) padded(metadata.remaining());
    ByteBuffer frame =
        ByteBuffer.allocate(2 * Integer.BYTES + length).order(ByteOrder.LITTLE_ENDIAN);
    frame.putInt(IpcSource.CONTINUATION).putInt(length).put(metadata).clear();
    List<ByteBuffer> parts = new ArrayList<>(List.of(frame));
    for (Region buffer : buffers) {
      if (buffer.size() > 0) {
        // A packed buffer is followed by its zero padding already.
        parts.add(new Region(buffer.address(), padded(buffer.size())).view());
      }
    }
    ArrowBlock block = new ArrowBlock(out.position(), frame.capacity(), bodyBytes);
    ByteBuffer[] all = parts.toArray(ByteBuffer[]::new);
    for (long left = frame.capacity() + bodyBytes; left > 0; ) {
      left -= out.write(all);
    }
    return block;
  }

  private static long padded(long bytes) {
    return (bytes + 7) & -8;
  }
}
