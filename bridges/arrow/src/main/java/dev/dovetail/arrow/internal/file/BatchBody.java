package dev.dovetail.arrow.internal.file;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.dovetail.arrow.internal.column.Region;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ReadableByteChannel;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Brings the buffers of one message into an arena, decompressing them on the way. */
final class BatchBody {
  /** A body up to this size is read in one call, not buffer by buffer. */
  private static final int SMALL_BYTES = 256 << 10;

  /** In place of a compressed buffer's size: it was not worth compressing. */
  private static final long STORED = -1;

  /** No frame of these codecs expands further, so a larger claim is refused before allocating. */
  private static final long MAX_LZ4_RATIO = 256;

  private static final long MAX_ZSTD_RATIO = 1 << 15;

  private final IpcSource source;
  private final long start;
  private final long size;
  private final IpcCodec codec;
  private final Arena arena;
  private @Nullable Region whole;

  BatchBody(IpcSource source, IpcSource.Frame frame, IpcCodec codec, Arena arena) {
    this.source = source;
    this.start = frame.bodyOffset();
    this.size = frame.end() - start;
    this.codec = codec;
    this.arena = arena;
  }

  Region buffer(long offset, long length) throws IOException {
    if (offset < 0 || length < 0 || length > size - offset) {
      throw new IllegalArgumentException("a buffer lies outside it");
    }
    if (length == 0) {
      return Region.EMPTY;
    }
    if (codec != IpcCodec.NONE) {
      return compressed(start + offset, length);
    }
    if (size > SMALL_BYTES) {
      return plain(start + offset, length);
    }
    if (whole == null) {
      whole = plain(start, size);
    }
    return whole.slice(offset, length);
  }

  private Region plain(long offset, long length) throws IOException {
    Region region = arena.allocate(length);
    source.read(offset, region.view());
    return region;
  }

  private Region compressed(long offset, long length) throws IOException {
    if (length < Long.BYTES) {
      throw new IllegalArgumentException("a compressed buffer lacks its size");
    }
    long claimed = source.metadata(offset, Long.BYTES).getLong();
    long packed = length - Long.BYTES;
    if (claimed == STORED || claimed == 0) {
      return plain(offset + Long.BYTES, claimed == 0 ? 0 : packed);
    }
    boolean lz4 = codec == IpcCodec.LZ4;
    if (claimed < 0 || claimed > packed * (lz4 ? MAX_LZ4_RATIO : MAX_ZSTD_RATIO)) {
      throw new IllegalArgumentException(packed + " compressed bytes claim to hold " + claimed);
    }
    Region region = arena.allocate(claimed);
    try (InputStream raw = new BufferedInputStream(source.stream(offset + Long.BYTES, packed));
        InputStream in =
            lz4
                ? new FramedLZ4CompressorInputStream(raw, true)
                : new ZstdInputStreamNoFinalizer(raw, RecyclingBufferPool.INSTANCE)) {
      fill(region.view(), in);
    } catch (ClosedByInterruptException e) {
      throw e;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          (lz4 ? "LZ4" : "Zstandard") + " cannot decompress a buffer (" + e.getMessage() + ")", e);
    }
    return region;
  }

  private static void fill(ByteBuffer target, InputStream in) throws IOException {
    ReadableByteChannel channel = Channels.newChannel(in);
    while (target.hasRemaining()) {
      if (channel.read(target) < 0) {
        throw new IOException("it is shorter than it claims");
      }
    }
    // Reading on also makes the codec verify the frame's checksum.
    if (in.read() >= 0) {
      throw new IOException("it is longer than it claims");
    }
  }
}
