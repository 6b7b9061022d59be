package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.Buffer;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Consumer;
import java.util.function.Function;
import net.openhft.chronicle.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A user's handle on a block. Every access pins the block, and whoever leaves the handle both
 * closed and unpinned releases it, so a close that races an access frees nothing under it.
 */
final class BlockBuffer implements Buffer {
  private static final int CLOSED = 1;
  private static final int DETACHED = 2;
  private static final int PIN = 4;
  private static final AtomicIntegerFieldUpdater<BlockBuffer> STATE =
      AtomicIntegerFieldUpdater.newUpdater(BlockBuffer.class, "state");

  private final Block block;
  private volatile int state;

  BlockBuffer(Block block) {
    this.block = block;
  }

  @Override
  public int size() {
    return block.size;
  }

  @Override
  public void truncate(int smallerSize) {
    pin();
    try {
      if (smallerSize < 0 || smallerSize > block.size) {
        throw new IllegalArgumentException(
            "cannot truncate a buffer of " + block.size + " bytes to " + smallerSize);
      }
      block.size = smallerSize;
    } finally {
      unpin();
    }
  }

  @Override
  public ByteBuffer byteBuffer() {
    pin();
    try {
      return block.view().slice();
    } finally {
      unpin();
    }
  }

  @Override
  public <T extends @Nullable Object> T read(Function<? super Bytes<?>, T> reader) {
    pin();
    try {
      requireLendable();
      if (!block.buffer().isReadOnly()) {
        return RevocableBytesStore.read(block, reader);
      }
      Block copy = block.allocator.readOnlyCopies.copy(block);
      try {
        return RevocableBytesStore.read(copy, reader);
      } finally {
        copy.release();
      }
    } finally {
      unpin();
    }
  }

  @Override
  public int write(Consumer<? super Bytes<?>> writer) {
    pin();
    try {
      requireLendable();
      return RevocableBytesStore.write(block, writer);
    } finally {
      unpin();
    }
  }

  @Override
  public byte[] toByteArray() {
    pin();
    try {
      ByteBuffer view = block.view();
      byte[] bytes = new byte[view.remaining()];
      view.get(bytes);
      return bytes;
    } finally {
      unpin();
    }
  }

  @Override
  public void close() {
    // Every inserted chunk is closed once more, which then needs no atomic update.
    if ((state & CLOSED) == 0 && STATE.getAndUpdate(this, seen -> seen | CLOSED) == 0) {
      block.release();
    }
  }

  @Override
  public String toString() {
    return "Buffer[" + block.size + " bytes" + ((state & CLOSED) == 0 ? "]" : ", closed]");
  }

  Allocator allocator() {
    return block.allocator;
  }

  Block detach() {
    if (state == 0) {
      block.requireArenaOpen();
    }
    int seen = STATE.getAndUpdate(this, old -> old == 0 ? CLOSED | DETACHED : old);
    if (seen != 0) {
      throw unusable(seen);
    }
    block.buffer().clear().limit(block.size);
    return block;
  }

  /** Chronicle uses the raw address, so the JVM would not notice an arena that is closed. */
  private void requireLendable() {
    UnsafeAccess.requireUnsafe();
    ChronicleLoader.ensureInitialized();
    block.requireArenaOpen();
  }

  private void pin() {
    int seen = STATE.getAndUpdate(this, old -> (old & CLOSED) == 0 ? old + PIN : old);
    if ((seen & CLOSED) != 0) {
      throw unusable(seen);
    }
  }

  private void unpin() {
    if (STATE.getAndAdd(this, -PIN) == (CLOSED | PIN)) {
      block.release();
    }
  }

  private static IllegalStateException unusable(int state) {
    if ((state & DETACHED) != 0) {
      return new IllegalStateException("the buffer was handed to the engine, which owns it now");
    }
    return new IllegalStateException(
        (state & CLOSED) != 0
            ? "the buffer is closed"
            : "the buffer is lent to a read or write callback; hand it over after that returns");
  }
}
