package dev.dovetail.buffer.internal;

import static dev.dovetail.buffer.internal.BlockingCharger.NO_CHECK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.MemoryUsage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MemoryTest {
  private static final int KIB = 1024;
  private final World world = new World(16 * KIB, KIB);
  private final Memory memory = world.memory;

  @Test
  void eachLaterTierHasAFloorThatEarlierOnesCannotTouch() {
    assertThat(memory.tryCharge(Tier.USER, 13 * KIB)).isTrue();
    Tier earlier = Tier.USER;
    for (Tier tier : List.of(Tier.EXTRACT, Tier.RECEIVE, Tier.SEND)) {
      assertThat(memory.tryCharge(earlier, 1)).isFalse();
      assertThat(memory.tryCharge(tier, KIB)).isTrue();
      earlier = tier;
    }
    assertThat(memory.tryCharge(Tier.SEND, 1)).isFalse();
    assertThat(memory.usage()).isEqualTo(new MemoryUsage(16 * KIB, 0, 16 * KIB, 16 * KIB, 0, 0));
  }

  @Test
  void aLaterTierNeverQueuesBehindAnEarlierOne() throws Exception {
    memory.charge(Tier.USER, 13 * KIB, 0, NO_CHECK);
    world.onPark =
        () -> {
          assertThat(memory.tryCharge(Tier.RECEIVE, KIB)).isTrue();
          memory.credit(2 * KIB);
        };
    memory.charge(Tier.USER, KIB, Long.MAX_VALUE, NO_CHECK);
    assertThat(memory.blockedNanos()).isEqualTo(10_000_000);
  }

  @Test
  void creditMovesOntoABlockAndIsFreedWithIt() {
    assertThat(memory.tryCharge(Tier.RECEIVE, KIB + 30)).isTrue();
    Block block = memory.take(1000, 10);
    memory.attach(block, 20);
    assertThat(block.charge()).isEqualTo(KIB + 30);
    assertThat(block.buffer().remaining()).isEqualTo(1000);
    assertThat(memory.usage().reservedBytes()).isZero();
    block.release();
    block.release();
    assertThat(memory.usage().outstandingBytes()).isZero();
    assertThatThrownBy(block::buffer).hasMessageContaining("released");
  }

  @Test
  void creditThatWasNeverChargedCannotBeSpent() {
    assertThatThrownBy(() -> memory.take(1, 0)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> memory.credit(1)).isInstanceOf(IllegalStateException.class);
    assertThat(memory.usage()).isEqualTo(new MemoryUsage(16 * KIB, 0, 0, 0, 0, 0));
  }

  @Test
  void aRefusedTryIsToldOnceWhenMemoryIsNextFreed() {
    AtomicInteger told = new AtomicInteger();
    memory.onAvailable(
        () -> {
          assertThat(Thread.holdsLock(memory.ledger)).isFalse();
          told.incrementAndGet();
        });
    assertThat(memory.tryCharge(Tier.RECEIVE, 15 * KIB)).isTrue();
    assertThat(memory.tryCharge(Tier.RECEIVE, KIB)).isFalse();
    assertThat(told).hasValue(0);
    memory.credit(KIB);
    memory.credit(KIB);
    assertThat(told).hasValue(1);
  }

  @Test
  void waitsFailWithTheEnginesCauseUntilTheyAreResumed() throws Exception {
    RuntimeException cause = new IllegalStateException("rank 2 died");
    memory.charge(Tier.USER, 13 * KIB, 0, NO_CHECK);
    world.onPark = () -> memory.failWaiters(cause);
    assertThatThrownBy(() -> world.resource.allocate(1)).isSameAs(cause);
    world.onPark = () -> {};
    assertThatThrownBy(() -> world.resource.allocate(1)).isSameAs(cause);
    memory.resumeWaiters();
    assertThatThrownBy(() -> world.resource.allocate(1))
        .hasMessageContainingAll("within 1 s", "credit 13 KiB");
  }

  @Test
  void aWaitThatThrowsAfterItWasServedGivesTheMemoryBack() throws Exception {
    memory.charge(Tier.USER, 13 * KIB, 0, NO_CHECK);
    world.onPark =
        () -> {
          memory.credit(13 * KIB);
          throw new StackOverflowError();
        };
    assertThatThrownBy(() -> world.resource.allocate(1)).isInstanceOf(StackOverflowError.class);
    assertThat(memory.usage().reservedBytes()).isZero();
  }

  @Test
  void whatACheckThrowsEndsTheWaitAndWithdrawsTheWaiter() throws Exception {
    RuntimeException cancelled = new IllegalStateException("cancelled");
    Runnable check =
        () -> {
          if (world.nanos >= 30_000_000) {
            throw cancelled;
          }
        };
    memory.charge(Tier.USER, 12 * KIB, 0, NO_CHECK);
    assertThatThrownBy(() -> memory.allocate(2 * KIB, null, Long.MAX_VALUE, check))
        .isSameAs(cancelled);
    assertThatThrownBy(() -> memory.charge(Tier.EXTRACT, 3 * KIB, Long.MAX_VALUE, check))
        .isSameAs(cancelled);
    assertThat(world.nanos).isEqualTo(30_000_000);
    assertThat(memory.usage().reservedBytes()).isEqualTo(12 * KIB);
    assertThat(world.resource.tryAllocate(KIB)).isNotNull();
  }

  @Test
  void theLimitMayShrinkBelowWhatIsHeld() throws Exception {
    Buffer held = world.resource.allocate(8 * KIB);
    world.resource.allocate(4 * KIB).close();
    memory.configure(4 * KIB, 256, Path.of("spill"), Duration.ofSeconds(1));
    assertThat(memory.allocator.pooledBytes()).isZero();
    assertThat(world.resource.tryAllocate(1)).isNull();
    held.close();
    assertThat(memory.allocator.pooledBytes()).isZero();
    assertThat(world.resource.tryAllocate(1)).isNotNull();
    assertThatThrownBy(() -> memory.configure(KIB, KIB, Path.of("spill"), Duration.ZERO))
        .hasMessageContaining("at least 4096");
  }

  @Test
  void handingABufferOverKillsTheUsersHandle() throws Exception {
    Buffer buffer = world.resource.copyOf(new byte[] {1, 2, 3});
    buffer.truncate(2);
    buffer.write(
        bytes -> assertThatThrownBy(() -> Buffers.detach(buffer)).hasMessageContaining("lent"));
    assertThat(Buffers.belongsTo(buffer, memory)).isTrue();
    assertThat(Buffers.belongsTo(buffer, new World(KIB, 0).memory)).isFalse();
    Block block = Buffers.detach(buffer);
    buffer.close();
    assertThatThrownBy(buffer::toByteArray).hasMessageContaining("handed to the engine");
    assertThatThrownBy(() -> Buffers.detach(buffer)).hasMessageContaining("handed to the engine");
    assertThat(block.buffer().remaining()).isEqualTo(2);
    block.buffer().limit(0);
    world.resource.close();
    try (Buffer adopted = Buffers.adopt(block)) {
      assertThat(adopted.toByteArray()).containsExactly(1, 2);
    }
    assertThat(memory.usage().outstandingBytes()).isZero();
    assertThat(world.resource.tryAllocate(1)).isNotNull();
  }

  @Test
  void theDefaultBudgetRespectsTheJvmAndTheContainerAndIsShared() {
    long gib = 1L << 30;
    assertThat(JvmLimits.defaultLimit(4 * gib, 64 * gib, 4 * gib, 1)).isEqualTo(3 * gib);
    assertThat(JvmLimits.defaultLimit(4 * gib, 64 * gib, 4 * gib, 3)).isEqualTo(gib);
    assertThat(JvmLimits.defaultLimit(6 * gib, 8 * gib, 6 * gib, 1)).isEqualTo(gib);
    assertThat(JvmLimits.defaultLimit(32 * gib, 16 * gib, 32 * gib, 1)).isEqualTo(gib);
    assertThat(JvmLimits.defaultLimit(2)).isBetween(1L, JvmLimits.directBytes() / 2);
  }
}
