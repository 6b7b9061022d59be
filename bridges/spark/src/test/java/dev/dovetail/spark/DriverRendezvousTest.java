package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.spark.internal.plugin.DriverRendezvous;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class DriverRendezvousTest {
  private static final long TIMEOUT_NANOS = 100;

  private final AtomicLong clock = new AtomicLong();
  private final DriverRendezvous driver = new DriverRendezvous(clock::get);

  @Test
  void ranksLearnWhoIsMissingAndThenEveryEntry() {
    assertThat(ask("stage-1.0", 1, "b")).isEqualTo(new int[] {0});
    assertThat(ask("stage-1.0", 0, "a")).isEqualTo(new String[] {"a", "b"});
    assertThat(ask("stage-1.0", 1, "b")).isEqualTo(new String[] {"a", "b"});
  }

  @Test
  void aRankOfAnotherAttemptMeetsNobody() {
    ask("stage-1.0", 0, "stale");

    assertThat(ask("stage-1.1", 1, "b")).isEqualTo(new int[] {0});
  }

  @Test
  void anAbandonedMeetingIsForgottenAfterItsTimeout() {
    ask("stage-1.0", 0, "a");
    clock.set(TIMEOUT_NANOS + 1);

    assertThat(ask("stage-1.0", 1, "b")).isEqualTo(new int[] {0});
  }

  private Object ask(String job, int rank, String entry) {
    return driver.receive(DriverRendezvous.request(job, rank, 2, TIMEOUT_NANOS, entry));
  }
}
