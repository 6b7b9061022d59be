package dev.dovetail.buffer.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;
import dev.dovetail.testing.Java25;
import java.nio.ByteBuffer;
import java.util.List;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.Test;

/** Each test runs one case of {@link #main} on Java 25, where its assertions are made. */
class ForeignMemoryTest {
  private static final List<String> DENY = List.of("--sun-misc-unsafe-memory-access=deny");

  @Test
  void confinedAndClosedArenasAreRefusedInTheCallAndOthersCanSpill() throws Exception {
    assertThat(Java25.run(DENY, ForeignMemoryTest.class, "wrap")).containsExactly("done");
  }

  @Test
  void withoutUnsafeMemoryIsFreedAtOnceAndLendingSaysWhatToDo() throws Exception {
    assertThat(Java25.run(DENY, ForeignMemoryTest.class, "deny")).containsExactly("done");
  }

  @Test
  void chronicleIsLentAnOpenArenaButNotAClosedOne() throws Exception {
    assertThat(Java25.run(List.of(), ForeignMemoryTest.class, "lend")).endsWith("done");
  }

  public static void main(String[] arguments) throws Exception {
    World world = new World(1 << 20, 0);
    switch (arguments[0]) {
      case "wrap" -> wrap(world);
      case "deny" -> deny(world);
      case "lend" -> lend(world.resource);
      default -> throw new IllegalArgumentException(arguments[0]);
    }
    world.runTasks();
    assertThat(world.memory.usage().outstandingBytes()).isZero();
    assertThat(world.memory.usage().reservedBytes()).isZero();
    System.out.println("done");
  }

  private static void wrap(World world) throws Exception {
    ByteBuffer confined = ForeignMemory.allocate(arena("ofConfined"), 64);
    for (ByteBuffer view : List.of(confined, confined.slice(8, 8), confined.asReadOnlyBuffer())) {
      assertThatThrownBy(() -> world.resource.wrap(view, () -> System.out.println("released")))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("confined arena", "Arena.ofShared()");
    }
    AutoCloseable shared = arena("ofShared");
    ByteBuffer freed = ForeignMemory.allocate(shared, 64);
    shared.close();
    assertThatThrownBy(() -> world.resource.wrap(freed, () -> {}))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("arena is closed");

    SpillStore store = world.memory.store();
    for (String kind : List.of("ofShared", "ofAuto", "global")) {
      ByteBuffer memory = ForeignMemory.allocate(arena(kind), 64).putLong(0, 42);
      Block block = Buffers.detach(world.resource.wrap(memory, () -> {}));
      long position = store.write(0, new byte[0], block, Trigger.RECEIVE);
      memory.putLong(0, 0);
      store.read(position, store.header(position), new byte[0], block);
      assertThat(memory.getLong(0)).isEqualTo(42);
      block.release();
    }
  }

  private static void deny(World world) throws Exception {
    ByteBuffer stale;
    try (Buffer buffer = world.resource.copyOf(new byte[] {7})) {
      stale = buffer.byteBuffer();
      assertThatThrownBy(() -> buffer.read(Bytes::readByte))
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageContaining("use byteBuffer()");
      assertThatThrownBy(() -> buffer.write(bytes -> {}))
          .isInstanceOf(UnsupportedOperationException.class);
      assertThat(buffer.toByteArray()).containsExactly(7);
    }
    world.memory.close();
    assertThatThrownBy(() -> stale.get(0)).hasMessageContaining("closed");
  }

  private static void lend(BufferResource resource) throws Exception {
    try (Buffer own = resource.allocate(8)) {
      own.write(bytes -> bytes.writeLong(-1));
      assertThat(own.byteBuffer().getLong()).isEqualTo(-1);
    }
    AutoCloseable arena = arena("ofShared");
    try (Buffer wrapped =
        resource.wrap(ForeignMemory.allocate(arena, 8).putLong(0, -1), () -> {})) {
      long value = wrapped.read(Bytes::readLong);
      assertThat(value).isEqualTo(-1);
      arena.close();
      assertThatThrownBy(() -> wrapped.read(Bytes::readLong)).hasMessageContaining("too early");
      assertThatThrownBy(() -> wrapped.write(bytes -> {})).hasMessageContaining("too early");
      assertThatThrownBy(() -> Buffers.detach(wrapped)).hasMessageContaining("too early");
    }
  }

  private static AutoCloseable arena(String factory) throws ReflectiveOperationException {
    return (AutoCloseable) Class.forName("java.lang.foreign.Arena").getMethod(factory).invoke(null);
  }
}
