package dev.dovetail.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.engine.Work;
import dev.dovetail.simulation.world.Cluster;
import dev.dovetail.simulation.world.World;
import dev.dovetail.stats.Labels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/** A wait shows while it lasts, and adds up to its length once. The clock is simulated. */
class OpenWaitTest {
  private static final long SECOND = World.SECOND;

  @Test
  void theWaitForARankThatHasNotStartedAndThenForItsData() {
    try (Cluster cluster = new Cluster(0, 2)) {
      Engine engine = cluster.engine(0);
      Work<Void> finish = engine.context().shuffler("s", 2).finish();

      cluster.world.pass(4 * SECOND);
      assertAbout(4, waited(engine, "not-started"));

      Shuffler late = cluster.engine(1).context().shuffler("s", 2);
      cluster.world.pass(3 * SECOND);
      assertAbout(3, waited(engine, "no-data"));

      late.finish();
      cluster.await(finish);
      assertAbout(4, waited(engine, "not-started"));
      assertAbout(3, waited(engine, "no-data"));
    }
  }

  @Test
  void theWaitForCreditAndTheInsertThatItBlocks() throws InterruptedException {
    try (Cluster cluster = new Cluster(0, 2)) {
      Engine engine = cluster.engine(0);
      Shuffler shuffler = engine.context().shuffler("s", 2);
      cluster.world.settle();
      cluster.machines.get(1).freeze(6 * SECOND);
      List<Long> seen = new ArrayList<>();
      cluster.world.after(
          4 * SECOND,
          () -> {
            seen.add(waited(engine, "no-credit"));
            seen.add(engine.statistics().lifetime().get("insert-blocked").sum());
          });

      for (int i = 0; i < 12; i++) {
        shuffler.insert(1, Chunk.of(engine.bufferResource().allocate(32 << 10)));
      }

      assertThat(seen).hasSize(2).allSatisfy(nanos -> assertAbout(4, nanos));
      assertAbout(6, engine.statistics().lifetime().get("insert-blocked").sum());
    }
  }

  @Test
  void theWaitForAFullSocket() {
    Options roomy = Cluster.OPTIONS.toBuilder().memoryLimit(64 << 20).maxChunkSize(4 << 20).build();
    try (Cluster cluster = new Cluster(0, 2, 2, roomy)) {
      cluster.world.pass(SECOND);
      Engine engine = cluster.engine(0);
      cluster.machines.get(1).freeze(6 * SECOND);

      engine
          .context()
          .shuffler("s", 2)
          .tryInsert(1, Chunk.of(engine.bufferResource().tryAllocate(4 << 20)));
      cluster.world.pass(4 * SECOND);

      assertAbout(4, waited(engine, "socket-full"));
    }
  }

  @Test
  void theWaitOfAThreadForAMessage() {
    try (Cluster cluster = new Cluster(0, 2)) {
      Engine engine = cluster.engine(0);
      LongSupplier blocked = () -> sum(engine, "thread-blocked", Labels.of("cause", "message"));
      List<Long> seen = new ArrayList<>();
      cluster.world.after(4 * SECOND, () -> seen.add(blocked.getAsLong()));

      assertThatThrownBy(() -> engine.communicator().receive(1, 0).await(Duration.ofSeconds(6)))
          .isInstanceOf(TimeoutException.class);

      assertAbout(4, seen.get(0));
      assertAbout(6, blocked.getAsLong());
    }
  }

  private static long waited(Engine engine, String cause) {
    return sum(engine, "wait", Labels.of("cause", cause, "peer", "1"));
  }

  private static long sum(Engine engine, String name, Labels labels) {
    return engine.statistics().lifetime().series(name).get(labels).sum();
  }

  /** An open wait is recorded at least every half second, and the simulated clock jumps. */
  private static void assertAbout(int seconds, long nanos) {
    assertThat(nanos / 1e9).isBetween(seconds - 0.7, seconds + 0.3);
  }
}
