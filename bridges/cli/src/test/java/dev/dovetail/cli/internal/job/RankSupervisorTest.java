package dev.dovetail.cli.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.Options;
import dev.dovetail.profile.Failure;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RankSupervisorTest {
  private static final RankResult FINE = new RankResult(null, null, false);

  private final ScriptedRank zero = new ScriptedRank();
  private final ScriptedRank one = new ScriptedRank();
  private final RankSupervisor supervisor =
      new RankSupervisor(List.of(zero, one), Options.defaults());

  @Test
  void aSlowRankIsWaitedForAsLongAsItShowsLife() {
    zero.result = FINE;
    assertThat(after(3600)).isFalse();
    one.result = FINE;
    assertThat(after(1)).isTrue();
    assertThat(supervisor.outcome().status()).isZero();
  }

  @Test
  void aRankThatFreezesWhenNoPeerNeedsItIsStillEndedAndNamed() {
    zero.result = FINE;
    after(1);
    one.alive = false;
    assertThat(after(15)).isFalse();
    assertThat(after(5)).isTrue();
    assertThat(one.killed).isTrue();
    assertThat(supervisor.outcome().failure().text()).startsWith("rank 1 is frozen");
  }

  @Test
  void aBlamedRankIsKilledSoonIfSilentButMayReportIfAlive() {
    zero.result = failed(Failure.Kind.TIMEOUT, 1, "rank 1 has not started");
    assertThat(after(10)).isFalse();
    assertThat(one.stopped).isTrue();
    assertThat(one.killed).isFalse();
    one.alive = false;
    assertThat(after(3)).isTrue();
    assertThat(one.killed).isTrue();
    assertThat(supervisor.outcome().failure().rank()).hasValue(1);
  }

  @Test
  void failuresThatTheOrderToStopCausedAreNotTheCause() {
    zero.result = failed(Failure.Kind.TIMEOUT, 1, "rank 1 has not started");
    after(3);
    one.result = failed(Failure.Kind.ABORTED, 1, "the run was stopped");
    assertThat(after(1)).isTrue();
    assertThat(supervisor.outcome().failure().text()).isEqualTo("rank 1 has not started");
  }

  @Test
  void badInputOnOneRankExplainsTheOthersFailure() {
    zero.result = failed(Failure.Kind.ABORTED, 1, "rank 1 aborted");
    one.result = new RankResult(null, Failure.of(Failure.Kind.ABORTED, 1, "line 3"), true);
    assertThat(after(1)).isTrue();
    assertThat(supervisor.outcome().status()).isEqualTo(2);
    assertThat(supervisor.outcome().failure().text()).isEqualTo("line 3");
  }

  @Test
  void badInputIsTheCauseEvenIfItsRankReportsAfterTheOrderToStop() {
    zero.result = failed(Failure.Kind.ABORTED, 1, "rank 1 aborted");
    after(3);
    assertThat(one.stopped).isTrue();
    one.result = new RankResult(null, Failure.of(Failure.Kind.ABORTED, 1, "line 3"), true);
    assertThat(after(1)).isTrue();
    assertThat(supervisor.outcome().status()).isEqualTo(2);
    assertThat(supervisor.outcome().failure().text()).isEqualTo("line 3");
  }

  @Test
  void anInterruptionStopsEveryRankAndBlamesNone() {
    supervisor.step(Duration.ZERO, true);
    assertThat(zero.stopped && one.stopped).isTrue();
    zero.result = failed(Failure.Kind.ABORTED, 0, "the run was stopped");
    assertThat(after(20)).isTrue();
    assertThat(one.killed).isTrue();
    assertThat(supervisor.outcome().failure().rank()).isEmpty();
  }

  private boolean after(int seconds) {
    boolean over = false;
    for (int second = 0; second < seconds; second++) {
      over = supervisor.step(Duration.ofSeconds(1), false);
    }
    return over;
  }

  private static RankResult failed(Failure.Kind kind, int culprit, String text) {
    return new RankResult(null, Failure.of(kind, culprit, text), false);
  }

  private static final class ScriptedRank implements RankHandle {
    RankResult result;
    boolean alive = true;
    boolean stopped;
    boolean killed;

    @Override
    public RankResult result() {
      return result;
    }

    @Override
    public long progress() {
      return 0;
    }

    @Override
    public boolean pollHeartbeat() {
      return alive;
    }

    @Override
    public void stop() {
      stopped = true;
    }

    @Override
    public void kill() {
      killed = true;
    }

    @Override
    public void release() {}

    @Override
    public boolean awaitEnd(Duration limit) {
      return true;
    }
  }
}
