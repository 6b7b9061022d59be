package dev.dovetail.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.dovetail.stats.internal.Catalogue;
import org.junit.jupiter.api.Test;

class BuiltInCapsTest {
  @Test
  void aSmallCapDoesNotApplyToBuiltInStatistics() {
    Statistics stats = Statistics.create(1);
    addPeers(stats, Catalogue.PEER_SEND, 50);

    assertThat(stats.snapshot().series("peer-send")).hasSize(50).doesNotContainKey(Labels.OVERFLOW);
  }

  @Test
  void builtInSeriesSurviveUsersFillingTheCapOfAllStatistics() {
    Statistics stats = Statistics.create();
    for (int i = 0; i < 11; i++) {
      addPeers(stats, Metric.counter("mine-" + i, Unit.COUNT, ""), Registry.DEFAULT_SERIES_CAP);
    }
    addPeers(stats, Catalogue.WAIT, 3);

    Snapshot snapshot = stats.snapshot();
    assertThat(snapshot.series("mine-10")).containsOnlyKeys(Labels.OVERFLOW);
    assertThat(snapshot.series("wait")).containsOnlyKeys(peer(0), peer(1), peer(2));
  }

  @Test
  void builtInSeriesSurviveAUserFillingAStatisticOfTheSameName() {
    Statistics stats = Statistics.create();
    Metric mine = Metric.counter("operations", Unit.COUNT, Catalogue.OPERATIONS.help());
    addPeers(stats, mine, Registry.DEFAULT_SERIES_CAP + 1);
    Labels failed = Labels.of("outcome", "failed");
    stats.counter(Catalogue.OPERATIONS, failed).increment();

    assertThat(stats.snapshot().series("operations")).containsKeys(failed, Labels.OVERFLOW);
  }

  @Test
  void builtInStatisticsRegisterAfterUsersHaveReachedTheirLimit() {
    Statistics stats = Statistics.create();
    for (int i = 0; i < Registry.MAX_STATISTICS; i++) {
      stats.counter("c" + i, Unit.COUNT);
    }
    Catalogue.all().forEach(metric -> RegistrationTest.register(stats, metric));

    assertThat(stats.snapshot().names())
        .contains("verdict-blame", "peers-lost")
        .hasSize(Registry.MAX_STATISTICS + Catalogue.all().size());
    assertThatIllegalStateException().isThrownBy(() -> stats.counter("one-more", Unit.COUNT));
  }

  @Test
  void namesThatARunningEngineRegistersLaterCannotBeTaken() {
    Statistics stats = Statistics.create();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> stats.timer("event-loop-stalls"))
        .withMessageContaining("cannot be both");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stats.counter("verdict.blame", Unit.NANOSECONDS))
        .withMessageContaining("verdict-blame");
  }

  @Test
  void aBuiltInStatisticHasACapOfItsOwn() {
    Statistics stats = Statistics.create(1);
    addPeers(stats, Catalogue.PEER_SEND, Registry.DEFAULT_SERIES_CAP + 5);

    Snapshot snapshot = stats.snapshot();
    assertThat(snapshot.series("peer-send")).hasSize(Registry.DEFAULT_SERIES_CAP + 1);
    assertThat(snapshot.series("peer-send").get(Labels.OVERFLOW).sum()).isEqualTo(5);
  }

  private static void addPeers(Statistics stats, Metric metric, int peers) {
    for (int peer = 0; peer < peers; peer++) {
      stats.counter(metric, peer(peer)).increment();
    }
  }

  private static Labels peer(int peer) {
    return Labels.of("peer", Integer.toString(peer));
  }
}
