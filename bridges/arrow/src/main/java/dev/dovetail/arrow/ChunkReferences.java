package dev.dovetail.arrow;

import dev.dovetail.engine.Chunk;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OwnershipTransferResult;
import org.apache.arrow.memory.ReferenceManager;

/**
 * Counts the Arrow buffers that lie in a chunk, and closes the chunk after the last. No allocator
 * is charged: the engine's ledger has these bytes already, and must not see them twice.
 */
final class ChunkReferences implements ReferenceManager {
  private final AtomicInteger count = new AtomicInteger(1);
  private final Chunk chunk;
  private final BufferAllocator allocator;
  private final int size;

  /** Takes ownership of the chunk. The caller holds the first reference. */
  ChunkReferences(Chunk chunk, BufferAllocator allocator) {
    this.chunk = chunk;
    this.allocator = allocator;
    this.size = chunk.payload().size();
  }

  @Override
  public int getRefCount() {
    return count.get();
  }

  @Override
  public boolean release() {
    return release(1);
  }

  @Override
  public boolean release(int decrement) {
    boolean last = change(-decrement) == 0;
    if (last) {
      chunk.close();
    }
    return last;
  }

  @Override
  public void retain() {
    retain(1);
  }

  @Override
  public void retain(int increment) {
    change(increment);
  }

  @Override
  public ArrowBuf retain(ArrowBuf source, BufferAllocator target) {
    retain();
    return deriveBuffer(source, 0, source.capacity())
        .writerIndex(source.writerIndex())
        .readerIndex(source.readerIndex());
  }

  @Override
  public ArrowBuf deriveBuffer(ArrowBuf source, long index, long length) {
    return new ArrowBuf(this, null, length, source.memoryAddress() + index);
  }

  @Override
  public OwnershipTransferResult transferOwnership(ArrowBuf source, BufferAllocator target) {
    // No allocator is charged, so the result only has to carry the new buffer.
    return ReferenceManager.NO_OP.transferOwnership(retain(source, target), target);
  }

  @Override
  public BufferAllocator getAllocator() {
    return allocator;
  }

  @Override
  public long getSize() {
    return size;
  }

  @Override
  public long getAccountedSize() {
    return 0;
  }

  private int change(int delta) {
    return count.updateAndGet(
        held -> {
          if (held == 0 || held + delta < 0) {
            throw new IllegalStateException("the batch's memory was already released");
          }
          return held + delta;
        });
  }
}
