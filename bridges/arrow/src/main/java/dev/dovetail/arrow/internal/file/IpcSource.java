package dev.dovetail.arrow.internal.file;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.commons.compress.utils.BoundedSeekableByteChannelInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An open input, and the framing of its messages. Every length is checked against the file's size.
 *
 * <pre>
 * | 0xFFFFFFFF (absent in old files) | metadata length | metadata | body |
 * </pre>
 */
final class IpcSource implements Closeable {
  static final int CONTINUATION = -1;
  private static final int MAX_METADATA_BYTES = 128 << 20;

  /** A message; without metadata, it is the mark that ends a stream. */
  record Frame(@Nullable Message message, long bodyOffset, long end) {}

  private final Path path;
  private final FileChannel channel;
  private final long size;

  IpcSource(Path path) throws IOException {
    this.path = path;
    channel = FileChannel.open(path);
    size = channel.size();
  }

  long size() {
    return size;
  }

  Frame frame(long offset) throws IOException {
    long at = offset + Integer.BYTES;
    int length = metadata(offset, Integer.BYTES).getInt();
    if (length == CONTINUATION) {
      length = metadata(at, Integer.BYTES).getInt();
      at += Integer.BYTES;
    }
    if (length == 0) {
      return new Frame(null, at, at);
    }
    Message message = Message.getRootAsMessage(metadata(at, length));
    if (message.version() < MetadataVersion.V4 || message.version() > MetadataVersion.V5) {
      throw new IllegalArgumentException(
          "its format version is " + (message.version() + 1) + ", and only 4 and 5 can be read");
    }
    require(at + length, message.bodyLength());
    return new Frame(message, at + length, at + length + message.bodyLength());
  }

  /** Reads a few bytes onto the heap. */
  ByteBuffer metadata(long offset, int length) throws IOException {
    require(offset, length);
    if (length > MAX_METADATA_BYTES) {
      throw new IllegalArgumentException("it claims " + length + " bytes of metadata");
    }
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    read(offset, bytes);
    return bytes.flip();
  }

  void read(long offset, ByteBuffer target) throws IOException {
    while (target.hasRemaining()) {
      if (channel.read(target, offset + target.position()) < 0) {
        throw ArrowInputException.of(path, "became shorter while it was being read");
      }
    }
  }

  /** Returns a part of the file. Closing the stream leaves the file open. */
  InputStream stream(long offset, long length) {
    return new BoundedSeekableByteChannelInputStream(offset, length, channel);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private void require(long offset, long length) {
    if (offset < 0 || length < 0) {
      throw new IllegalArgumentException("it has a negative offset or length");
    }
    if (length > size - offset) {
      throw ArrowInputException.of(
          path,
          "is truncated or damaged: it ends at byte %d, but %d bytes should follow byte %d"
              .formatted(size, length, offset));
    }
  }
}
