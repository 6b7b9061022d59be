package dev.dovetail.engine.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LanesTest {
  @Test
  void behavesAsAMapUnderRandomAddsAndRemovals() {
    Lanes lanes = new Lanes();
    Map<Long, Lane> expected = new HashMap<>();
    SplittableRandom random = new SplittableRandom(1);

    for (int step = 0; step < 20_000; step++) {
      long key = (long) random.nextInt(-4, 4) << 32 | 16L * random.nextInt(200);
      assertThat(lanes.get(key)).isSameAs(expected.get(key));
      if (expected.containsKey(key) && random.nextBoolean()) {
        lanes.remove(expected.remove(key));
      } else {
        expected.put(key, lanes.getOrAdd(key));
      }
    }

    assertThat(lanes.size()).isEqualTo(expected.size());
    assertThat(new HashSet<>(lanes.toList())).isEqualTo(new HashSet<>(expected.values()));
  }
}
