package dev.dovetail.buffer.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;

/** What direct buffers need of {@code sun.misc.Unsafe}, and whether this JVM permits it. */
final class UnsafeAccess {
  /** The value of {@code --sun-misc-unsafe-memory-access}, or else this JVM's default. */
  private static final String ACCESS =
      System.getProperty(
          "sun.misc.unsafe.memory.access", Runtime.version().feature() < 24 ? "allow" : "warn");

  private UnsafeAccess() {}

  /** Whether {@code Unsafe} works without a warning. */
  static boolean isUnsafeSilent() {
    return ACCESS.equals("allow");
  }

  /** Called before Chronicle is loaded, which would fail for good with an obscure error. */
  static void requireUnsafe() {
    if (isDenied()) {
      throw new UnsupportedOperationException(
          "read() and write() lend Chronicle Bytes, which needs the sun.misc.Unsafe memory access"
              + " that this JVM denies: use byteBuffer(), or start Java with"
              + " --sun-misc-unsafe-memory-access=allow");
    }
  }

  /**
   * Frees a buffer from {@code allocateDirect}, or a mapping, now; where {@code Unsafe} is denied,
   * it is left to the collector. Nothing may touch it, or a view of it, again.
   */
  static void free(ByteBuffer buffer) {
    if (!isDenied()) {
      HandleCall.run(() -> Cleaning.CLEAN.invoke(buffer));
    }
  }

  /** Where index 0 of a direct buffer is. */
  static long address(ByteBuffer buffer) {
    return HandleCall.run(() -> (long) Address.GET.invokeExact((Object) buffer, Address.OFFSET));
  }

  private static boolean isDenied() {
    return ACCESS.equals("deny");
  }

  private static MethodHandle unsafe(String name, Class<?> result, Class<?>... parameters) {
    try {
      Class<?> type = Class.forName("sun.misc.Unsafe");
      Field instance = type.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return MethodHandles.lookup()
          .findVirtual(type, name, MethodType.methodType(result, parameters))
          .bindTo(instance.get(null));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Dovetail needs the JDK's module jdk.unsupported", e);
    }
  }

  /** Loaded with the first buffer that is freed this way. */
  private static final class Cleaning {
    static final MethodHandle CLEAN = unsafe("invokeCleaner", void.class, ByteBuffer.class);
  }

  /** Loaded with the first Chronicle view. */
  private static final class Address {
    static final MethodHandle GET = unsafe("getLong", long.class, Object.class, long.class);
    static final long OFFSET = offset();

    private static long offset() {
      try {
        Field address = java.nio.Buffer.class.getDeclaredField("address");
        return (long) unsafe("objectFieldOffset", long.class, Field.class).invokeExact(address);
      } catch (Throwable e) {
        throw new IllegalStateException("this JVM does not tell a direct buffer's address", e);
      }
    }
  }
}
