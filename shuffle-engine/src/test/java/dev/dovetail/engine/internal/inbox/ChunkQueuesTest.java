package dev.dovetail.engine.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ChunkQueuesTest {
  @Test
  void behavesAsAMapUnderRandomAddsAndRemovals() {
    ChunkQueues queues = new ChunkQueues();
    Map<Long, ChunkQueue> expected = new HashMap<>();
    SplittableRandom random = new SplittableRandom(1);

    for (int step = 0; step < 20_000; step++) {
      long key = (long) random.nextInt(-4, 4) << 32 | 16L * random.nextInt(200);
      assertThat(queues.get(key)).isSameAs(expected.get(key));
      if (expected.containsKey(key) && random.nextBoolean()) {
        queues.remove(expected.remove(key));
      } else {
        expected.put(key, queues.getOrAdd(key));
      }
    }

    assertThat(queues.size()).isEqualTo(expected.size());
    assertThat(new HashSet<>(queues.toList())).isEqualTo(new HashSet<>(expected.values()));
  }
}
