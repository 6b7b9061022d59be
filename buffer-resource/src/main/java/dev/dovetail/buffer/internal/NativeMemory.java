package dev.dovetail.buffer.internal;

import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * A direct buffer that can be freed at once, and that the collector frees if nobody does. It comes
 * from {@code allocateDirect} where {@code sun.misc.Unsafe} may free that without a warning, and
 * otherwise from a shared arena of its own.
 */
public final class NativeMemory {
  static final boolean FROM_ARENAS = ForeignMemory.ARENAS_USABLE && !UnsafeAccess.isUnsafeSilent();

  private final ByteBuffer buffer;
  private final @Nullable ArenaOwner owner;

  private NativeMemory(ByteBuffer buffer, @Nullable ArenaOwner owner) {
    this.buffer = buffer;
    this.owner = owner;
  }

  /** Zeroed memory. Throws {@link OutOfMemoryError} if there is none. */
  public static NativeMemory allocate(int capacity) {
    if (!FROM_ARENAS) {
      return new NativeMemory(ByteBuffer.allocateDirect(capacity), null);
    }
    AutoCloseable arena = ForeignMemory.newSharedArena();
    ByteBuffer buffer = ForeignMemory.allocate(arena, capacity);
    return new NativeMemory(buffer, new ArenaOwner(arena, buffer));
  }

  /** Maps a part of a file for reading and writing. The mapping outlives the channel. */
  public static NativeMemory map(FileChannel file, long offset, int size) throws IOException {
    if (!FROM_ARENAS) {
      return new NativeMemory(file.map(FileChannel.MapMode.READ_WRITE, offset, size), null);
    }
    AutoCloseable arena = ForeignMemory.newSharedArena();
    ByteBuffer buffer = ForeignMemory.map(arena, file, offset, size);
    return new NativeMemory(buffer, new ArenaOwner(arena, buffer));
  }

  /** Memory that belongs to someone else, and must not be freed through this object. */
  static NativeMemory borrow(ByteBuffer buffer) {
    return new NativeMemory(buffer, null);
  }

  public ByteBuffer buffer() {
    return buffer;
  }

  int capacity() {
    return buffer.capacity();
  }

  /** Frees the memory. Nothing may touch the buffer, or a view of it, again. */
  public void free() {
    if (owner == null) {
      UnsafeAccess.free(buffer);
    } else {
      owner.free();
    }
  }

  /** Closes an arena when told to, or else once its buffer and all views are unreachable. */
  private static final class ArenaOwner {
    private static final Cleaner CLEANER = Cleaner.create();

    private final AutoCloseable arena;
    private final Cleaner.Cleanable cleanable;
    private boolean closed;

    ArenaOwner(AutoCloseable arena, ByteBuffer buffer) {
      this.arena = arena;
      this.cleanable = CLEANER.register(buffer, this::tryClose);
    }

    void free() {
      if (tryClose()) {
        cleanable.clean();
      }
    }

    private synchronized boolean tryClose() {
      if (!closed) {
        try {
          arena.close();
          closed = true;
        } catch (Exception inUse) {
          // A view that outlived its buffer is in a system call. The cleaner tries again.
        }
      }
      return closed;
    }
  }
}
