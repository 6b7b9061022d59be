package dev.dovetail.arrow.internal.file;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.dovetail.arrow.internal.column.Region;
import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.internal.NativeMemory;
import dev.dovetail.engine.Engine;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.internal.Catalogue;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The memory that a file shuffle holds itself: a share of the engine's budget, and mapped temporary
 * files beyond that. A batch must be whole in memory to be read, and its writer chose how large it
 * is.
 */
final class ShuffleMemory {
  private static final int ZEROS_BYTES = 64 << 10;

  /** Memory, and the way to give it back. */
  record Slab(Region region, Runnable release) {}

  private final BufferResource buffers;
  private final Path spillDirectory;
  private final Counter mapped;
  private final long allowanceBytes;
  private long heldBytes;

  ShuffleMemory(Engine engine) {
    buffers = engine.bufferResource();
    spillDirectory = engine.options().spillDirectory();
    mapped = engine.statistics().counter(Catalogue.ARROW_MAPPED);
    // Users may hold half of the budget, and the chunk being packed counts too.
    allowanceBytes = buffers.usage().limitBytes() / 2 - 2L * engine.context().maxChunkBytes();
  }

  long allowanceBytes() {
    return allowanceBytes;
  }

  Slab take(int size) throws IOException {
    long footprint = BufferResource.footprint(size);
    if (heldBytes + footprint > allowanceBytes || footprint > Integer.MAX_VALUE) {
      return map(size);
    }
    Buffer buffer;
    try {
      buffer = buffers.allocate(size);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for memory");
    }
    heldBytes += footprint;
    return new Slab(
        Region.of(buffer.byteBuffer()),
        () -> {
          heldBytes -= footprint;
          buffer.close();
        });
  }

  private Slab map(int size) throws IOException {
    Path path = Files.createTempFile(Files.createDirectories(spillDirectory), "dovetail-", ".map");
    try (FileChannel file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE)) {
      // In a sparse file, a full disk would show as a fault in the middle of a copy.
      ByteBuffer zeros = ByteBuffer.allocate(Math.min(size, ZEROS_BYTES));
      for (long written = 0; written < size; ) {
        written += file.write(zeros.clear());
      }
      NativeMemory mapping = NativeMemory.map(file, 0, size);
      mapped.add(size);
      return new Slab(Region.of(mapping.buffer()), mapping::free);
    } catch (IOException e) {
      throw new IOException(
          "cannot put %d bytes that exceed the memory limit in %s: %s"
              .formatted(size, spillDirectory, e.getMessage()),
          e);
    }
  }
}
