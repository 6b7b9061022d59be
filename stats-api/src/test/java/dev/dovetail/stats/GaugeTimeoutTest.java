package dev.dovetail.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class GaugeTimeoutTest {
  private static final Metric DEPTH = Metric.gauge("depth", Unit.COUNT, "Queue depth.");
  private final Statistics stats = Statistics.create();

  @Test
  void blockedSuppliersKeepTheirLastValueHideNoOtherAndRecover() {
    CompletableFuture<Long> blocked = new CompletableFuture<>();
    for (int i = 0; i < 20; i++) {
      Labels labels = Labels.of("queue", "blocked " + i);
      stats.gauge(DEPTH, labels).set(1);
      stats.gauge(DEPTH, labels, blocked::join);
    }
    stats.gauge(DEPTH, Labels.of("queue", "quick"), () -> 100);
    Statistics.Reader reader = stats.withGaugeTimeout(Duration.ofMillis(40));

    await().until(() -> reader.lifetime().get("depth").sum() == 120);
    blocked.complete(2L);

    await().until(() -> reader.snapshot().get("depth").sum() == 140);
  }

  @Test
  void clearingAndATimeoutOfZeroCallNoSupplier() {
    AtomicInteger calls = new AtomicInteger();
    stats.gauge(DEPTH, Labels.none(), calls::incrementAndGet);
    stats.withGaugeTimeout(Duration.ofMinutes(1)).pollGauges();
    Statistics.Reader reader = stats.withGaugeTimeout(Duration.ZERO);

    stats.clear();
    reader.disable();

    assertThat(reader.snapshotAndClear().get("depth").sum()).isEqualTo(1);
    assertThat(calls).hasValue(1);
  }

  @Test
  void anErrorOfASupplierDoesNotReachAPlainSnapshot() {
    stats.gauge(DEPTH).set(3);
    stats.gauge(
        DEPTH,
        Labels.none(),
        () -> {
          throw new StackOverflowError();
        });

    assertThat(stats.snapshot().get("depth").sum()).isEqualTo(3);
  }
}
