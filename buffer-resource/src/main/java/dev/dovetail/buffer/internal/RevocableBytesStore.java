package dev.dovetail.buffer.internal;

import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.function.Consumer;
import java.util.function.Function;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.PointerBytesStore;
import net.openhft.chronicle.bytes.VanillaBytes;
import org.jspecify.annotations.Nullable;

/**
 * Chronicle's access to a block during one callback. Chronicle is slow to load, and a program that
 * never asks for a view never loads it.
 *
 * <p>Every derived view reaches memory through this store, so revoking it revokes them all. One
 * that was not released might be in mid-access on another thread: its block is then never pooled or
 * freed, and the collector reclaims the memory after the view.
 */
final class RevocableBytesStore extends PointerBytesStore {
  @SuppressWarnings("UnusedVariable") // Keeps the memory alive for as long as any view is.
  private final ByteBuffer lent;

  private boolean revoked;

  private RevocableBytesStore(ByteBuffer lent, int size) {
    this.lent = lent;
    if (size > 0) {
      set(UnsafeAccess.address(lent), size);
    }
  }

  static <T extends @Nullable Object> T read(Block block, Function<? super Bytes<?>, T> reader) {
    return lend(block, view -> reader.apply(view.writePosition(view.capacity())));
  }

  static int write(Block block, Consumer<? super Bytes<?>> writer) {
    if (block.buffer().isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    return lend(
        block,
        view -> {
          writer.accept(view);
          return (int) view.writePosition();
        });
  }

  @Override
  public VanillaBytes<Void> bytesForWrite() {
    requireNotRevoked();
    return VanillaBytes.wrap(this);
  }

  /** Chronicle calls this to turn an offset into an address. */
  @Override
  public long translate(long offset) {
    requireNotRevoked();
    return offset;
  }

  private void requireNotRevoked() {
    if (revoked) {
      throw new IllegalStateException("this view was lent to a callback that has returned");
    }
  }

  private static <T extends @Nullable Object> T lend(Block block, Function<Bytes<?>, T> callback) {
    RevocableBytesStore store = new RevocableBytesStore(block.buffer(), block.size);
    Bytes<?> view = store.bytesForWrite();
    try {
      return callback.apply(view);
    } finally {
      store.revoked = true;
      store.memory = null;
      if (view.refCount() == 1) {
        view.releaseLast();
      }
      // Any reference but the store's own belongs to a view that the user kept.
      if (store.refCount() > 1) {
        block.escaped = true;
      }
    }
  }
}
