package dev.dovetail.buffer;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Function;
import net.openhft.chronicle.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Off-heap bytes with one owner, who closes them or hands them to the engine. After either, every
 * method but {@link #size} and {@link #close} throws {@link IllegalStateException}.
 *
 * <p>Any thread may call any method. Threads that share the contents order their own reads and
 * writes. Buffers come from a {@link BufferResource}; other implementations are refused.
 */
public interface Buffer extends AutoCloseable {
  /** The length in bytes. */
  int size();

  /** Shortens the buffer. The budget is still charged for the memory behind it. */
  void truncate(int smallerSize);

  /**
   * A new big-endian view from 0 to {@link #size}. It cannot be revoked: using it after the buffer
   * is closed or handed over can corrupt other data or crash the JVM. Prefer {@link #read} and
   * {@link #write} unless an API needs a {@code ByteBuffer}, Chronicle is absent, or the JVM denies
   * {@code sun.misc.Unsafe}.
   */
  ByteBuffer byteBuffer();

  /**
   * Lends the contents for reading from position 0. The view, and any view derived from it, throws
   * once {@code reader} has returned. Wrapped read-only memory is lent as a copy, which is charged
   * and waited for like an allocation.
   *
   * @throws MemoryException if there is no room for that copy
   * @throws UnsupportedOperationException if the JVM denies {@code sun.misc.Unsafe} memory access
   */
  <T extends @Nullable Object> T read(Function<? super Bytes<?>, T> reader);

  /**
   * Lends the memory for writing from position 0, on the terms of {@link #read}.
   *
   * @return the view's last write position, ready for {@link #truncate}
   */
  int write(Consumer<? super Bytes<?>> writer);

  /** A copy of the contents on the heap. */
  byte[] toByteArray();

  /** Gives the memory back, as soon as no callback is using it. Closing again does nothing. */
  @Override
  void close();
}
