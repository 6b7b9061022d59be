package dev.dovetail.engine.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.lifecycle.Lifecycle.State;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.Failure.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LifecycleTest {
  private static final EpochSettings SETTINGS =
      new EpochSettings(Budget.of(16 << 20, OptionalInt.empty(), 2), 1, 1, 1, true, true, 1);
  private static final Failure DISK = Failure.of(Kind.DISK, 0, "disk");
  private static final Failure ABORTED = Failure.of(Kind.ABORTED, 1, "aborted");
  private static final Failure LOST = Failure.of(Kind.PEER_LOST, 1, "lost");
  private static final Failure CLOSED_HERE = Failure.of(Kind.CLOSED, 0, "closed");

  private final List<String> events = new ArrayList<>();
  private final Lifecycle lifecycle =
      new Lifecycle(
          0,
          SETTINGS,
          new EngineListener() {
            @Override
            public void firstFailure(Failure failure) {
              events.add("first " + failure.text());
            }

            @Override
            public void laterFailure(Failure failure) {
              events.add("later " + failure.text());
            }
          });

  @BeforeEach
  void start() {
    lifecycle.beginEpoch(SETTINGS);
    lifecycle.resume();
  }

  @Test
  void aProposalStopsWorkButIsNoCauseUntilItIsAgreed() {
    assertThat(lifecycle.propose(DISK, false)).isTrue();

    assertThat(lifecycle.state()).isEqualTo(State.AGREEING);
    assertThat(lifecycle.acceptsWork()).isFalse();
    assertThat(lifecycle.refusal(0)).isNull();
    assertThat(lifecycle.isDecided()).isFalse();

    lifecycle.decide(ABORTED);

    assertThat(lifecycle.state()).isEqualTo(State.FAILED);
    assertThat(lifecycle.refusal(0)).isEqualTo(ABORTED);
    assertThat(lifecycle.isDecided()).isTrue();
    assertThat(events).containsExactly("first aborted");
  }

  @Test
  void onlyAFatalProposalReopensTheAgreementAndTheFirstCauseIsKept() {
    lifecycle.propose(DISK, false);
    lifecycle.decide(DISK);

    assertThat(lifecycle.propose(ABORTED, false)).isFalse();
    assertThat(lifecycle.propose(LOST, true)).isTrue();
    assertThat(lifecycle.propose(ABORTED, true)).isFalse();

    assertThat(lifecycle.decide(LOST)).isEqualTo(DISK);
    assertThat(lifecycle.fatalCause()).isEqualTo(LOST);
    assertThat(events).containsExactly("first disk", "later lost");
  }

  @Test
  void aResetMendsAFailureAndRefusesWorkOfTheOldEpoch() {
    lifecycle.propose(DISK, false);
    lifecycle.decide(DISK);

    lifecycle.beginEpoch(SETTINGS);

    assertThat(lifecycle.state()).isEqualTo(State.RESETTING);
    assertThat(lifecycle.firstFailure()).isNull();
    assertThat(lifecycle.refusal(1)).isNull();
    assertThat(lifecycle.refusal(0).kind()).isEqualTo(Kind.RESET);
    lifecycle.resume();
    assertThat(lifecycle.state()).isEqualTo(State.RUNNING);
  }

  @Test
  void aFailureProposedDuringAResetOutlastsIt() {
    lifecycle.beginEpoch(SETTINGS);
    lifecycle.propose(ABORTED, false);
    assertThat(lifecycle.isChangingEpoch()).isTrue();

    lifecycle.resume();

    assertThat(lifecycle.state()).isEqualTo(State.AGREEING);
    assertThat(lifecycle.isChangingEpoch()).isFalse();
  }

  @Test
  void transitionsOutOfTurnAreRefused() {
    assertThatThrownBy(lifecycle::resume).hasMessage("cannot resume while RUNNING");
    assertThatThrownBy(() -> lifecycle.decide(DISK)).hasMessage("cannot decide while RUNNING");
    lifecycle.propose(LOST, true);
    assertThatThrownBy(() -> lifecycle.beginEpoch(SETTINGS)).hasMessageEndingWith("AGREEING");
    lifecycle.decide(LOST);
    assertThatThrownBy(() -> lifecycle.beginEpoch(SETTINGS)).hasMessageEndingWith("FAILED");
  }

  @Test
  void closingKeepsAnEarlierCauseAndIsFinal() {
    lifecycle.propose(DISK, false);
    lifecycle.decide(DISK);

    assertThat(lifecycle.close(CLOSED_HERE)).isEqualTo(DISK);

    assertThat(lifecycle.propose(LOST, true)).isFalse();
    assertThat(lifecycle.state()).isEqualTo(State.CLOSED);
    assertThatThrownBy(() -> lifecycle.beginEpoch(SETTINGS)).hasMessageEndingWith("CLOSED");
  }

  @ParameterizedTest
  @EnumSource(names = {"CANCELLED", "RESET", "CLOSED"})
  void whatThisRankAskedForIsNoFirstFailure(Kind kind) {
    lifecycle.recordFailure(Failure.of(kind, 0, "asked for"));
    lifecycle.recordFailure(Failure.of(Kind.CLOSED, 1, "a peer closed"));
    lifecycle.recordFailure(DISK);

    assertThat(events).containsExactly("first a peer closed");
    assertThat(lifecycle.state()).isEqualTo(State.RUNNING);
  }
}
