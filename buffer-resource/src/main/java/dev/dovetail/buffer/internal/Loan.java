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
 * A block lent to Chronicle Bytes for one callback. No other class touches Chronicle, which is slow
 * to load, so a program that never borrows a view never loads it.
 *
 * <p>Every derived view reaches memory through this store, so ending the loan revokes them all. One
 * that was not released might be in mid-access on another thread: its block is then never pooled or
 * freed, and the collector reclaims the memory after the view.
 */
final class Loan extends PointerBytesStore {
  @SuppressWarnings("UnusedVariable") // Keeps the memory alive for as long as any view is.
  private final ByteBuffer lent;

  private boolean ended;

  private Loan(ByteBuffer lent, int size) {
    this.lent = lent;
    if (size > 0) {
      set(Direct.address(lent), size);
    }
  }

  static <T extends @Nullable Object> T read(Block block, Function<? super Bytes<?>, T> reader) {
    Loan loan = new Loan(block.buffer(), block.size);
    Bytes<?> view = loan.bytesForWrite().writePosition(loan.capacity());
    try {
      return reader.apply(view);
    } finally {
      loan.end(view, block);
    }
  }

  static int write(Block block, Consumer<? super Bytes<?>> writer) {
    if (block.buffer().isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    Loan loan = new Loan(block.buffer(), block.size);
    Bytes<?> view = loan.bytesForWrite();
    try {
      writer.accept(view);
      return (int) view.writePosition();
    } finally {
      loan.end(view, block);
    }
  }

  @Override
  public VanillaBytes<Void> bytesForWrite() {
    requireLent();
    return VanillaBytes.wrap(this);
  }

  /** Chronicle calls this to turn an offset into an address. */
  @Override
  public long translate(long offset) {
    requireLent();
    return offset;
  }

  private void requireLent() {
    if (ended) {
      throw new IllegalStateException("this view was lent to a callback that has returned");
    }
  }

  private void end(Bytes<?> view, Block block) {
    ended = true;
    memory = null;
    if (view.refCount() == 1) {
      view.releaseLast();
    }
    // Any reference but the store's own belongs to a view that the user kept.
    if (refCount() > 1) {
      block.escaped = true;
    }
  }
}
