package dev.dovetail.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.stats.Statistics;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LentViewTest {
  private static final List<Consumer<Bytes<?>>> USES =
      List.of(
          Bytes::readByte,
          Bytes::readLong,
          Bytes::toByteArray,
          view -> view.readLong(0),
          view -> view.read(new byte[8]),
          view -> view.writeLong(0, -1),
          view -> view.write(0, new byte[8]),
          view -> view.compareAndSwapInt(0, 0, -1),
          view -> view.zeroOut(0, 8),
          view -> view.clear().writeUtf8("late"),
          view -> view.clear().write8bit("late"),
          view -> view.clear().append("late"),
          view -> view.clear().append(1.5),
          view -> view.addressForRead(0),
          view -> view.bytesStore().writeLong(0, -1));

  private final BufferResource resource = BufferResource.create(Statistics.create(), 1 << 20);

  @AfterEach
  void nothingIsLeft() {
    assertThat(resource.usage().outstandingBytes()).isZero();
    resource.close();
  }

  @Test
  void chronicleAndByteBuffersShareTheSameMemory() throws Exception {
    try (Buffer buffer = resource.allocate(100)) {
      buffer.truncate(buffer.write(bytes -> bytes.writeLong(42).writeUtf8("żółw")));
      assertThat(buffer.size()).isEqualTo(16);
      assertThat(buffer.byteBuffer().order(ByteOrder.nativeOrder()).getLong()).isEqualTo(42);
      String text =
          buffer.read(bytes -> bytes.readLong() + bytes.readUtf8() + bytes.readRemaining());
      assertThat(text).isEqualTo("42żółw0");
    }
  }

  @Test
  void aWritePastTheEndThrowsAndTouchesNothingBeyondIt() throws Exception {
    String text = "x".repeat(40);
    List<Consumer<Bytes<?>>> overruns =
        List.of(
            view -> view.writeLong(1).writeLong(2).writeLong(3),
            view -> view.writeLong(12, 1),
            view -> view.write(new byte[40]),
            view -> view.write(0, text.getBytes(StandardCharsets.UTF_8)),
            view -> view.write(text),
            view -> view.writeUtf8(text),
            view -> view.writeUtf8("ż".repeat(12)),
            view -> view.write8bit(text),
            view -> view.write8bit(Bytes.from(text)),
            view -> view.append(text),
            view -> view.append8bit(text),
            view -> view.appendUtf8("€".repeat(12)),
            view -> view.append(Long.MIN_VALUE + 1),
            view -> view.writeLong(1).append(1.23456789012345),
            view -> view.writeLimit(64).writeLong(32, 1),
            view -> view.bytesForWrite().write(text));
    for (int i = 0; i < overruns.size(); i++) {
      Consumer<Bytes<?>> overrun = overruns.get(i);
      ByteBuffer whole = ByteBuffer.allocateDirect(128);
      try (Buffer buffer = resource.wrap(whole.slice(0, 16), () -> {})) {
        assertThatThrownBy(() -> buffer.write(overrun), "overrun %d", i)
            .isInstanceOf(RuntimeException.class);
        assertThat(whole.position(16)).as("overrun %d", i).isEqualTo(ByteBuffer.allocate(112));
      }
    }
  }

  @Test
  void aViewAndAllThatIsDerivedFromItThrowAfterTheCallback() throws Exception {
    List<Function<Bytes<?>, Bytes<?>>> derivations =
        List.of(
            view -> view,
            Bytes::bytesForRead,
            view -> view.readSkip(1).bytesForRead(),
            view -> view.bytesStore().bytesForRead(),
            view -> view.bytesStore().bytesForWrite().writePosition(64),
            view -> view.unchecked(true));
    byte[] contents = new byte[64];
    Arrays.fill(contents, (byte) 5);
    for (int d = 0; d < derivations.size(); d++) {
      for (int u = 0; u < USES.size(); u++) {
        Consumer<Bytes<?>> use = USES.get(u);
        try (Buffer buffer = resource.copyOf(contents)) {
          Bytes<?> kept = buffer.read(derivations.get(d));
          assertThatThrownBy(() -> use.accept(kept), "view %d, use %d", d, u)
              .isInstanceOf(RuntimeException.class);
          assertThat(buffer.toByteArray()).as("view %d, use %d", d, u).isEqualTo(contents);
        }
      }
    }
  }

  @Test
  void memoryIsPooledAfterACallbackUnlessAViewStillHoldsIt() throws Exception {
    Bytes<?> kept;
    try (Buffer buffer = resource.allocate(256)) {
      kept = buffer.read(Bytes::bytesForRead);
    }
    assertThat(pooled()).isZero();
    assertThatThrownBy(kept::readLong).hasMessageContaining("callback that has returned");
    try (Buffer buffer = resource.allocate(256)) {
      buffer.write(bytes -> bytes.bytesForRead().releaseLast());
    }
    assertThat(pooled()).isEqualTo(256);
  }

  @Test
  void closingInsideACallbackTakesEffectWhenItReturns() throws Exception {
    Buffer buffer = resource.allocate(256);
    buffer.write(
        bytes -> {
          buffer.close();
          bytes.writeLong(1);
          assertThat(resource.usage().usedBytes()).isEqualTo(256);
        });
    assertThat(resource.usage().usedBytes()).isZero();
  }

  @Test
  void aCallbackThatThrowsLeaksNothing() throws Exception {
    try (Buffer buffer = resource.allocate(256)) {
      assertThatThrownBy(
              () ->
                  buffer.write(
                      bytes -> {
                        throw new ArithmeticException("mine");
                      }))
          .hasMessage("mine");
    }
    assertThat(pooled()).isEqualTo(256);
  }

  @Test
  void emptyAndReadOnlyBuffersCanBeRead() throws Exception {
    ByteBuffer readOnly = ByteBuffer.allocateDirect(1).put(0, (byte) 3).asReadOnlyBuffer();
    try (Buffer empty = resource.allocate(0);
        Buffer frozen = resource.wrap(readOnly, () -> {})) {
      long remaining = empty.read(Bytes::readRemaining);
      int first = frozen.read(Bytes::readUnsignedByte);
      assertThat(remaining).isZero();
      assertThat(first).isEqualTo(3);
      assertThatThrownBy(() -> empty.write(bytes -> bytes.writeInt(1)))
          .isInstanceOf(RuntimeException.class);
      assertThatThrownBy(() -> frozen.write(bytes -> {}))
          .isInstanceOf(ReadOnlyBufferException.class);
    }
  }

  private long pooled() {
    return resource.statistics().snapshot().get("memory-pooled").sum();
  }
}
