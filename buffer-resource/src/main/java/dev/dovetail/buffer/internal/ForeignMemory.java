package dev.dovetail.buffer.internal;

import static java.lang.invoke.MethodType.methodType;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/**
 * What is needed of {@code java.lang.foreign}, which a build for Java 17 cannot name. In Java 21 it
 * is a preview, which reflection reaches without a flag.
 */
final class ForeignMemory {
  private static final boolean PRESENT = Runtime.version().feature() >= 21;

  /** Before Java 25, {@link CRC32C} refuses the memory of a shared arena. */
  static final boolean ARENAS_USABLE = Runtime.version().feature() >= 25;

  private ForeignMemory() {}

  static AutoCloseable newSharedArena() {
    return HandleCall.run(() -> (AutoCloseable) Handles.OF_SHARED.invoke());
  }

  static ByteBuffer allocate(AutoCloseable arena, int capacity) {
    Object segment =
        HandleCall.run(() -> Handles.ALLOCATE.invoke(arena, (long) capacity, (long) Long.BYTES));
    return HandleCall.run(() -> (ByteBuffer) Handles.AS_BYTE_BUFFER.invoke(segment));
  }

  static ByteBuffer map(AutoCloseable arena, FileChannel file, long offset, int size)
      throws IOException {
    try {
      return (ByteBuffer)
          Handles.AS_BYTE_BUFFER.invoke(
              Handles.MAP.invoke(file, FileChannel.MapMode.READ_WRITE, offset, (long) size, arena));
    } catch (IOException | RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /** Refuses a direct buffer that the engine's threads could not use. */
  static void requireShareable(ByteBuffer buffer) {
    if (!PRESENT) {
      return;
    }
    if (!isOpen(buffer)) {
      throw new IllegalArgumentException("cannot wrap memory whose arena is closed");
    }
    if (isConfined(buffer)) {
      throw new IllegalArgumentException(
          "cannot wrap memory of a confined arena, because other threads send and spill it:"
              + " allocate it from Arena.ofAuto() or, from Java 25, Arena.ofShared()");
    }
    if (!ARENAS_USABLE && buffer.hasRemaining()) {
      try {
        new CRC32C().update(buffer.slice(buffer.position(), 1));
      } catch (UnsupportedOperationException e) {
        throw new IllegalArgumentException(
            "cannot wrap memory of a shared arena, because this JVM cannot checksum it:"
                + " allocate it from Arena.ofAuto(), or use Java 25",
            e);
      }
    }
  }

  /** Throws if the buffer comes from an arena that has been closed. */
  static void requireOpen(ByteBuffer buffer) {
    if (PRESENT && !isOpen(buffer)) {
      throw new IllegalStateException(
          "the arena of a wrapped buffer was closed too early: keep it open until onRelease runs");
    }
  }

  private static boolean isOpen(ByteBuffer buffer) {
    return HandleCall.run(
        () -> (boolean) Handles.IS_ALIVE.invoke(Handles.SCOPE.invoke(segment(buffer))));
  }

  private static boolean isConfined(ByteBuffer buffer) {
    return !HandleCall.run(
        () -> (boolean) Handles.IS_ACCESSIBLE_BY.invoke(segment(buffer), Handles.OTHER_THREAD));
  }

  private static Object segment(ByteBuffer buffer) throws Throwable {
    return Handles.OF_BUFFER.invoke(buffer);
  }

  /** Loaded only where the package is present. */
  private static final class Handles {
    /** Never started, so it owns no arena. */
    static final Thread OTHER_THREAD = new Thread(null, () -> {}, "dovetail-unstarted", 0, false);

    static final MethodHandle OF_SHARED;
    static final MethodHandle ALLOCATE;
    static final MethodHandle MAP;
    static final MethodHandle AS_BYTE_BUFFER;
    static final MethodHandle OF_BUFFER;
    static final MethodHandle IS_ACCESSIBLE_BY;
    static final MethodHandle SCOPE;
    static final MethodHandle IS_ALIVE;

    static {
      try {
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        Class<?> arena = Class.forName("java.lang.foreign.Arena");
        Class<?> segment = Class.forName("java.lang.foreign.MemorySegment");
        Class<?> scope = Class.forName("java.lang.foreign.MemorySegment$Scope");
        OF_SHARED = lookup.findStatic(arena, "ofShared", methodType(arena));
        ALLOCATE =
            lookup.findVirtual(arena, "allocate", methodType(segment, long.class, long.class));
        MAP =
            lookup.findVirtual(
                FileChannel.class,
                "map",
                methodType(segment, FileChannel.MapMode.class, long.class, long.class, arena));
        AS_BYTE_BUFFER = lookup.findVirtual(segment, "asByteBuffer", methodType(ByteBuffer.class));
        OF_BUFFER =
            lookup.findStatic(segment, "ofBuffer", methodType(segment, java.nio.Buffer.class));
        IS_ACCESSIBLE_BY =
            lookup.findVirtual(segment, "isAccessibleBy", methodType(boolean.class, Thread.class));
        SCOPE = lookup.findVirtual(segment, "scope", methodType(scope));
        IS_ALIVE = lookup.findVirtual(scope, "isAlive", methodType(boolean.class));
      } catch (ReflectiveOperationException e) {
        throw new ExceptionInInitializerError(e);
      }
    }
  }
}
