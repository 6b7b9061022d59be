package dev.dovetail.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Reduction;
import dev.dovetail.engine.Work;
import dev.dovetail.profile.Failure;
import dev.dovetail.simulation.world.Cluster;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectives of jobs that are large enough to relay them. */
class RelayTest {
  private static final Options OPTIONS =
      Cluster.OPTIONS.toBuilder().memoryLimit(8 << 20).timeout(Duration.ofSeconds(5)).build();

  static Cluster start(long seed, int ranks) {
    Cluster cluster = new Cluster(seed, ranks, ranks, OPTIONS);
    cluster.awaitStart();
    return cluster;
  }

  @ParameterizedTest(name = "{0} ranks")
  @ValueSource(ints = {9, 16, 80})
  void aBarrierTakesFourFramesForEachEdgeOfTheTree(int ranks) {
    assertThat(BarrierFrames.count(ranks)).isEqualTo(4L * (ranks - 1));
  }

  @ParameterizedTest(name = "rank {0}")
  @ValueSource(ints = {0, 1, 7, 9, 19})
  void aTimeoutNamesTheRankAtFaultAndNotItsParent(int late) {
    try (Cluster cluster = start(late, 20)) {
      List<Work<Void>> barriers =
          cluster.engines().stream()
              .filter(engine -> engine.rank() != late)
              .map(engine -> engine.context().barrier("b"))
              .toList();

      for (Work<Void> barrier : barriers) {
        Failure failure = failureOf(cluster, barrier);
        assertThat(failure.kind()).isEqualTo(Failure.Kind.TIMEOUT);
        assertThat(failure.rank()).hasValue(late);
        assertThat(failure.text())
            .containsPattern("s: rank " + late + " \\([^)]*\\) has not started it$");
      }
    }
  }

  @Test
  void aRankThatOpensAShuffleUnderABarriersNameIsNamedAndTheNameStaysInOrder() {
    for (long seed = 0; seed < 5; seed++) {
      try (Cluster cluster = start(seed, 12)) {
        List<Work<Void>> first =
            cluster.engines().stream()
                .map(
                    engine ->
                        engine.rank() == 10
                            ? engine.context().shuffler("x", 3).finish()
                            : engine.context().barrier("x"))
                .toList();
        List<Work<long[]>> second =
            cluster.engines().stream()
                .map(
                    engine ->
                        engine.context().allReduce("x", new long[] {engine.rank()}, Reduction.SUM))
                .toList();

        for (Work<Void> work : first) {
          Failure failure = failureOf(cluster, work);
          assertThat(failure.kind()).isEqualTo(Failure.Kind.MISMATCH);
          assertThat(failure.rank()).hasValue(10);
        }
        second.forEach(work -> assertThat(cluster.await(work)).containsExactly(66));
      }
    }
  }

  private static Failure failureOf(Cluster cluster, Work<?> work) {
    return catchThrowableOfType(DovetailException.class, () -> cluster.await(work)).failure();
  }
}
