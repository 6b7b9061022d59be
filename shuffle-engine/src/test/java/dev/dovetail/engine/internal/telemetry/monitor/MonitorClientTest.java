package dev.dovetail.engine.internal.telemetry.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonitorClientTest {
  @ParameterizedTest
  @CsvSource({"false, 500, 3000", "false, 3900, 3000", "false, 4100, 200", "true, 500, 200"})
  void closingWaitsForASlowMonitorButNotForOneThatFailsOrHangs(
      boolean failing, long millisSinceAnswer, long waitMillis) {
    assertThat(MonitorClient.lastWaitMillis(failing, Duration.ofMillis(millisSinceAnswer)))
        .isEqualTo(waitMillis);
  }
}
