package dev.dovetail.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ShareTest {
  @Test
  void aShareHoldsExactlyWhatWentThroughItAndTheRankHasThatOnce() {
    Statistics statistics = Statistics.create();
    Statistics alone = Statistics.create();
    Metric sizes = Metric.distribution("sizes", Unit.BYTES, "Sizes.");
    Share share = new Share();
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 10_000; i++) {
      Labels labels = Labels.of("table", "t" + random.nextInt(5));
      long value = random.nextLong(1L << random.nextInt(40));
      share.record(statistics.distribution(sizes, labels), value);
      share.add(statistics.counter("calls", Unit.COUNT), 2);
      alone.distribution(sizes, labels).record(value);
      alone.add("calls", Unit.COUNT, 2);
    }
    statistics.clear();
    statistics.disable();
    share.add(statistics.counter("calls", Unit.COUNT), 1);

    assertThat(share.snapshot()).isEqualTo(alone.lifetime()).isEqualTo(statistics.lifetime());
  }
}
