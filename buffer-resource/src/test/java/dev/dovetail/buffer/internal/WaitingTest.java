package dev.dovetail.buffer.internal;

import static dev.dovetail.buffer.internal.BlockingCharger.NO_CHECK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.buffer.MemoryException;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WaitingTest {
  private static final int KIB = 1024;
  private static final long SECOND = 1_000_000_000;
  private final World world = new World(16 * KIB, KIB);
  private final Memory memory = world.memory;

  /** {@code DovetailMemoryPressure} needs the sum to rise by 0.25 s a second for 5 minutes. */
  @ParameterizedTest
  @EnumSource(Tier.class)
  void anOpenWaitIsNeverMoreThanASecondBehindInTheLifetimeSum(Tier tier) throws Exception {
    memory.charge(Tier.SEND, 16 * KIB, 0, NO_CHECK);
    List<Long> lags = new ArrayList<>();
    world.onPark =
        () -> {
          if (world.nanos % (SECOND / 2) == 0) {
            lags.add(world.nanos - lifetime("memory-wait", tier).sum());
            assertThat(lifetime("memory-wait-duration", tier).count()).isZero();
          }
        };
    assertThatThrownBy(() -> memory.charge(tier, KIB, 420 * SECOND + SECOND / 2, NO_CHECK))
        .isInstanceOf(MemoryException.class);

    assertThat(lags).hasSize(841).allMatch(lag -> lag >= 0 && lag <= SECOND);
    assertThat(lifetime("memory-wait", tier).count()).isEqualTo(421);
    assertThat(lifetime("memory-wait", tier).max()).isEqualTo(SECOND);
    assertThat(lifetime("memory-wait", tier).sum()).isEqualTo(world.nanos);
    assertThat(lifetime("memory-wait-duration", tier).count()).isEqualTo(1);
    assertThat(lifetime("memory-wait-duration", tier).sum()).isEqualTo(world.nanos);
  }

  @Test
  void aLongPauseIsSplitTooAndAServedWaitIsCountedOnce() throws Exception {
    memory.charge(Tier.USER, 13 * KIB, 0, NO_CHECK);
    world.onPark =
        () -> {
          world.nanos += 5 * SECOND;
          memory.credit(KIB);
        };
    memory.charge(Tier.USER, KIB, Long.MAX_VALUE, NO_CHECK);

    assertThat(lifetime("memory-wait", Tier.USER).count()).isEqualTo(6);
    assertThat(lifetime("memory-wait", Tier.USER).max()).isEqualTo(SECOND);
    assertThat(lifetime("memory-wait", Tier.USER).sum()).isEqualTo(world.nanos);
    assertThat(lifetime("memory-wait-duration", Tier.USER).count()).isEqualTo(1);
    assertThat(lifetime("memory-wait-duration", Tier.USER).max()).isEqualTo(world.nanos);
  }

  /** A scan of the queue in each call would take 10^11 steps. */
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void halfAMillionWaitersAreSummedAndWithdrawnWithoutScanningTheQueue() throws Exception {
    memory.charge(Tier.USER, 13 * KIB, 0, NO_CHECK);
    Admission admission = memory.admission;
    List<Waiter> waiters = new ArrayList<>();
    for (int i = 0; i < 500_000; i++) {
      waiters.add(new Waiter(Tier.USER, 2, null, false, 0));
      admission.enqueue(waiters.get(i));
    }
    for (int i = waiters.size() - 1; i >= 0; i--) {
      assertThat(admission.demand()).isNotNull();
      admission.withdraw(waiters.get(i));
      assertThat(admission.queuedBytes(Tier.USER)).isEqualTo(2L * i);
    }
    assertThat(admission.demand()).isNull();
  }

  private Summary lifetime(String name, Tier tier) {
    Labels stage = Labels.of("stage", tier.name().toLowerCase(Locale.ROOT));
    return world.statistics.lifetime().series(name).get(stage);
  }
}
