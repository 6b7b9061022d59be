package dev.dovetail.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.internal.telemetry.profiler.Profiler;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.live.RankUpdate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** States that depend on silence, under a clock that the test steps. */
class JobStateTest {
  private static final long SECOND = 1_000_000_000;

  private long now;
  private final MonitoredJob job = new MonitoredJob("j", "j", 1, 3, () -> now);

  private void hear(int rank, boolean closed, Failure failure) {
    hear(rank, now + 1, closed, failure);
  }

  private void hear(int rank, long sequence, boolean closed, Failure failure) {
    job.accept(
        new RankUpdate(
            "j",
            1,
            rank,
            3,
            sequence,
            closed,
            new RankUpdate.Usage("h", 1, 0, 1, 2, 1, 2),
            1,
            15 * SECOND,
            failure == null ? null : Profiler.toData(failure),
            null,
            "",
            List.of(),
            List.of(),
            new byte[0],
            null));
  }

  @BeforeEach
  void hearAll() {
    IntStream.range(0, 3).forEach(rank -> hear(rank, false, null));
  }

  @Test
  void aSilentRankIsNotLostWhileItsPeersRun() {
    now += 60 * SECOND;
    hear(0, false, null);
    hear(1, false, null);

    assertThat(job.state().states)
        .containsExactly(RankState.RUNNING, RankState.RUNNING, RankState.SILENT);
    assertThat(job.state().error).isNull();
    assertThat(JobWording.status(job.state())).isEqualTo("silent");
  }

  @Test
  void aJobThatVanishesIsLostAfterThePeerTimeoutAndComesBackIfItReports() {
    now += 14 * SECOND;
    assertThat(job.state().states).containsOnly(RankState.SILENT);
    now += 2 * SECOND;
    assertThat(job.state().states).containsOnly(RankState.LOST);
    assertThat(job.state().error.text()).startsWith("ranks 0-2 went without closing");
    assertThat(job.state().isOver()).isTrue();

    hearAll();

    assertThat(job.state().states).containsOnly(RankState.RUNNING);
  }

  @Test
  void theRankThatItsPeersHaveLostIsLostAtOnce() {
    now += SECOND;
    hear(1, true, Failure.of(Failure.Kind.PEER_LOST, 0, "rank 0 died"));

    assertThat(job.state().states)
        .containsExactly(RankState.LOST, RankState.FAILED, RankState.RUNNING);
  }

  @Test
  void anUpdateThatTheLastHasOvertakenIsDropped() {
    hear(0, 9, true, null);
    hear(0, 8, false, null);

    assertThat(job.state().states.get(0)).isEqualTo(RankState.ENDED);
  }

  @Test
  void ranksThatAllExitWithoutClosingAreLostAndNoneIsBlamed() {
    now += SECOND;
    IntStream.range(0, 3)
        .forEach(rank -> hear(rank, true, Failure.of(Failure.Kind.PEER_LOST, rank, "exited")));

    assertThat(job.state().states).containsOnly(RankState.LOST);
    assertThat(job.state().error.rank()).isEmpty();
  }

  @Test
  void aLaunchersFailureThatNamesNoRankOfALargeJobAddsNoRow() {
    MonitoredJob large = new MonitoredJob("j", "j", 1, 40, () -> now);
    for (int rank : new int[] {-1, 40}) {
      large.fail(Failure.of(Failure.Kind.ABORTED, rank, "the driver gave up"));
      assertThat(JobText.of(large.state(), null)).contains("the job failed: the driver gave up");
      assertThat(JobTables.shownRanks(large.state(), false)).doesNotContain(rank);
    }
  }
}
