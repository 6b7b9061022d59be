package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;

/** Moves memory between users' handles and the engine's blocks. */
public final class Buffers {
  private Buffers() {}

  /**
   * Takes the block out of a user's buffer, whose handle is dead from then on.
   *
   * @throws IllegalStateException if the buffer is closed or lent; nothing changes
   */
  public static Block detach(Buffer buffer) {
    if (buffer instanceof BlockBuffer ours) {
      return ours.detach();
    }
    throw new IllegalArgumentException("the buffer does not come from a BufferResource");
  }

  /** Whether the buffer, open or not, was charged to this memory. */
  public static boolean belongsTo(Buffer buffer, Memory memory) {
    return buffer instanceof BlockBuffer ours && ours.allocator() == memory.allocator;
  }

  /** A user's handle, which owns the block from now on. */
  public static Buffer adopt(Block block) {
    return new BlockBuffer(block);
  }

  /** A resource whose close leaves {@code memory} open. */
  public static BufferResource resourceOver(Memory memory) {
    return new MemoryResource(memory, false, null);
  }

  /** The same, for one query. */
  public static BufferResource resourceOver(Memory memory, BufferOwner owner) {
    return new MemoryResource(memory, false, owner);
  }
}
