package dev.dovetail.engine.internal.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.stats.Statistics;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficMetersTest {
  @ParameterizedTest
  @CsvSource({"2, 1", "32, 31", "33, 1", "256, 1"})
  void aRankWithoutTrafficCanLookUpItsFiguresByPeer(int ranks, int series) {
    Statistics statistics = Statistics.create();
    new TrafficMeters(statistics, ranks - 1, ranks).flush();
    for (String name :
        new String[] {"peer-send", "peer-recv", "peer-messages-send", "peer-messages-recv"}) {
      assertThat(statistics.snapshot().get(name).sum()).isZero();
      assertThat(statistics.snapshot().series(name)).hasSize(series);
    }
  }
}
