package dev.dovetail.engine.internal.channel.shm;

import dev.dovetail.buffer.internal.NativeMemory;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * One end of a byte queue between one writer and one reader, in memory that both have mapped.
 *
 * <pre>
 * 0        128       256      384             512             4096
 * | nonce  | written | read   | reader sleeps | writer sleeps | data, a power of two ...
 * </pre>
 *
 * An end that is about to sleep sets its flag and then looks at the other's count; the other moves
 * its count and then looks at the flag. All four are volatile, so at least one sees the other.
 */
final class Ring {
  static final int HEADER_BYTES = 4096;

  private static final int WRITTEN = 128;
  private static final int READ = 256;
  private static final int READER_SLEEPS = 384;
  private static final int WRITER_SLEEPS = 512;

  /** The other end can begin on so much while this one copies the next. */
  private static final int PIECE_BYTES = 64 << 10;

  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final NativeMemory mapping;
  private final ByteBuffer memory;
  private final int capacity;
  private final boolean writes;

  /** This end's own count, which it does not read back, since the peer could change it. */
  private long position;

  /** The other end's count when it was last read. */
  private long seen;

  Ring(NativeMemory mapping, boolean writes) {
    this.mapping = mapping;
    this.memory = mapping.buffer();
    this.capacity = memory.capacity() - HEADER_BYTES;
    this.writes = writes;
  }

  /** Returns whether there are bytes for a reader, or room for a writer. */
  boolean isReady() {
    return available(other()) != 0;
  }

  /** Copies between the ring and a buffer, in this end's direction, as much as can be at once. */
  int transfer(ByteBuffer buffer) throws IOException {
    int moved = 0;
    while (buffer.hasRemaining()) {
      if (available(seen) == 0) {
        seen = other();
      }
      long available = available(seen);
      if (available == 0) {
        break;
      }
      if (available < 0 || available > capacity) {
        throw new IOException("the counts in its shared memory are corrupt");
      }
      int at = (int) position & (capacity - 1);
      int length =
          Math.min(
              Math.min((int) available, capacity - at), Math.min(buffer.remaining(), PIECE_BYTES));
      if (writes) {
        memory.put(HEADER_BYTES + at, buffer, buffer.position(), length);
      } else {
        buffer.put(buffer.position(), memory, HEADER_BYTES + at, length);
      }
      buffer.position(buffer.position() + length);
      position += length;
      moved += length;
      LONGS.setVolatile(memory, writes ? WRITTEN : READ, position);
    }
    return moved;
  }

  void setSleeping(boolean sleeping) {
    LONGS.setVolatile(memory, writes ? WRITER_SLEEPS : READER_SLEEPS, sleeping ? 1L : 0L);
  }

  /** Returns true once for each time that the other end has gone to sleep. */
  boolean mustWakeOther() {
    int flag = writes ? READER_SLEEPS : WRITER_SLEEPS;
    return (long) LONGS.getVolatile(memory, flag) != 0
        && (long) LONGS.getAndSet(memory, flag, 0L) != 0;
  }

  /** Nothing may use this end again. */
  void unmap() {
    mapping.free();
  }

  private long other() {
    return (long) LONGS.getVolatile(memory, writes ? READ : WRITTEN);
  }

  private long available(long otherCount) {
    return writes ? capacity - (position - otherCount) : otherCount - position;
  }
}
