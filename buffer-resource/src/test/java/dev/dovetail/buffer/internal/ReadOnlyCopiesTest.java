package dev.dovetail.buffer.internal;

import static dev.dovetail.buffer.internal.BlockingCharger.NO_CHECK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.MemoryException;
import java.nio.ByteBuffer;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.Test;

class ReadOnlyCopiesTest {
  private static final int KIB = 1024;
  private final World world = new World(16 * KIB, 0);

  @Test
  void theCopyIsChargedWhileItIsLentAndAWriteToItIsLost() throws Exception {
    Buffer buffer = readOnly(4 * KIB);
    long during =
        buffer.read(
            bytes -> {
              assertThat(bytes.readLong(0)).isEqualTo(-1);
              bytes.writeLong(0, 0);
              return used();
            });
    assertThat(during).isEqualTo(8 * KIB);
    assertThat(used()).isEqualTo(4 * KIB);
    assertThat(buffer.byteBuffer().getLong(0)).isEqualTo(-1);
  }

  @Test
  void aReaderThatThrowsLeavesNoCopy() throws Exception {
    Buffer buffer = readOnly(KIB);
    assertThatThrownBy(() -> buffer.read(bytes -> bytes.readLong(2 * KIB)))
        .isInstanceOf(RuntimeException.class);
    assertThat(used()).isEqualTo(KIB);
  }

  @Test
  void theCopyWaitsForSpillingAndStaysWithinTheLimit() throws Exception {
    Buffer buffer = readOnly(4 * KIB);
    Hoard hoard = new Hoard(world).fill(Tier.USER, 12, KIB);
    assertThat(first(buffer)).isEqualTo(-1);
    assertThat(hoard.positions).hasSize(6);
    assertThat(world.memory.usage().peakBytes()).isEqualTo(16 * KIB);
  }

  @Test
  void aCopyThatCanNeverFitIsRefusedAtOnceWithTheAlternative() throws Exception {
    Buffer buffer = readOnly(10 * KIB);
    assertThatThrownBy(() -> first(buffer))
        .isInstanceOf(MemoryException.class)
        .hasMessageContaining("use byteBuffer()");
    assertThat(world.nanos).isZero();
    assertThat(used()).isEqualTo(10 * KIB);
  }

  @Test
  void anInterruptEndsTheWaitAndIsKept() throws Exception {
    Buffer buffer = readOnly(4 * KIB);
    world.memory.charge(Tier.USER, 12 * KIB, 0, NO_CHECK);
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> first(buffer)).hasCauseInstanceOf(InterruptedException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(used()).isEqualTo(4 * KIB);
  }

  @Test
  void anOpenBufferStaysReadableAfterTheResourceHasClosed() throws Exception {
    try (Buffer buffer = readOnly(KIB)) {
      world.memory.close();
      assertThat(first(buffer)).isEqualTo(-1);
    }
    assertThat(used() + world.memory.usage().reservedBytes()).isZero();
  }

  private Buffer readOnly(int size) throws InterruptedException {
    ByteBuffer memory = ByteBuffer.allocateDirect(size).putLong(0, -1);
    return world.resource.wrap(memory.asReadOnlyBuffer(), () -> {});
  }

  private static long first(Buffer buffer) {
    return buffer.read(Bytes::readLong);
  }

  private long used() {
    return world.memory.usage().usedBytes();
  }
}
