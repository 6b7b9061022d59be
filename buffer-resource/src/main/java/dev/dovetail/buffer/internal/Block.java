package dev.dovetail.buffer.internal;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Charged memory with one owner at a time. The handle is never reused, so a stale one cannot reach
 * the memory's next owner.
 */
public final class Block {
  final Allocator allocator;
  final @Nullable Runnable onRelease;
  final int allocatedSize;

  /** Null once released. Written under the ledger's lock. */
  @Nullable NativeMemory memory;

  int size;
  long charge;

  /** The query account that it is charged to, if any. */
  @Nullable Account account;

  /** A Chronicle view was kept past its callback, so only the collector may free this memory. */
  boolean escaped;

  Block(
      Allocator allocator,
      NativeMemory memory,
      int size,
      long charge,
      @Nullable Runnable onRelease) {
    this.allocator = allocator;
    this.memory = memory;
    this.size = size;
    this.allocatedSize = size;
    this.charge = charge;
    this.onRelease = onRelease;
  }

  /**
   * The block's own buffer, whose position and limit are the owner's to set. They are 0 and {@link
   * #size} when the block is taken or detached; the capacity may be larger.
   */
  public ByteBuffer buffer() {
    NativeMemory current = memory;
    if (current == null) {
      throw new IllegalStateException("the block was released");
    }
    return current.buffer();
  }

  public int size() {
    return size;
  }

  /** What releasing gives back. More than the footprint of a size that was truncated. */
  public long charge() {
    return charge;
  }

  public @Nullable Account account() {
    return account;
  }

  /** Gives the memory back, from any thread. Releasing again does nothing. */
  public void release() {
    allocator.release(this);
  }

  /** Throws if this is a user's memory and its owner has freed it already. */
  void requireArenaOpen() {
    NativeMemory current = memory;
    if (onRelease != null && current != null) {
      ForeignMemory.requireOpen(current.buffer());
    }
  }

  /** Another object over the same bytes, from 0 to {@link #size}. */
  ByteBuffer view() {
    return buffer().duplicate().clear().limit(size);
  }
}
