package dev.dovetail.engine.internal.telemetry.profiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.FlightRecord;
import dev.dovetail.profile.FlightRecord.State;
import dev.dovetail.profile.RunReport;
import java.util.List;
import org.junit.jupiter.api.Test;

class FlightRecorderTest {
  private final ScriptedJob job = new ScriptedJob(3).repeat("orders", 4, call -> {});

  private void waitForRankTwo(String name) {
    for (int rank = 0; rank < 2; rank++) {
      OperationTrace trace = job.open(rank, name, OperationKind.SHUFFLE).trace();
      trace.set(rank, OperationTrace.FINISH_CALLED_AT, 0);
      trace.set(1 - rank, OperationTrace.FINISH_ARRIVED_AT, 0);
    }
  }

  @Test
  void theLineUpNamesTheOperationThatOneRankNeverStarted() {
    waitForRankTwo("orders");
    job.open(2, "checkpoint", OperationKind.BARRIER);

    assertThat(job.report().flightReport())
        .contains(
            """
            The ranks diverged at shuffle "orders" #5
              ranks 0-1: running, waiting for rank 2
              rank 2: never started it; the latest operation there is barrier "checkpoint" #1
            """);
  }

  @Test
  void theLineUpShowsARankThatCalledAnotherKind() {
    waitForRankTwo("orders");
    job.open(2, "orders", OperationKind.BARRIER);

    assertThat(job.report().flightReport()).contains("rank 2: called it as barrier");
  }

  @Test
  void aMissingDumpIsEvidence() {
    waitForRankTwo("orders");

    assertThat(RunReport.of(List.of(job.report(0), job.report(1))).report())
        .contains("There is no report of rank 2. The others were waiting for rank 2");
  }

  @Test
  void theLatestOperationIsOneThatRunsOrElseTheLastThatEnded() {
    waitForRankTwo("stuck");
    job.repeat("items", 1, call -> {});

    assertThat(job.profilers.get(0).latestOperation())
        .extracting("name", "ended")
        .containsExactly("stuck", false);
    assertThat(job.profilers.get(2).latestOperation())
        .extracting("name", "ended")
        .containsExactly("items", true);
    assertThat(new ScriptedJob(1).profilers.get(0).latestOperation()).isNull();
  }

  @Test
  void laterOperationsDoNotPushOutAStuckOne() {
    waitForRankTwo("stuck");
    job.repeat("orders", 1000, call -> {});

    List<FlightRecord> records = job.report(0).flightRecords();

    assertThat(records).hasSize(FlightRecorder.CAPACITY + 1);
    assertThat(records.get(0).state()).isEqualTo(State.RUNNING);
    assertThat(records.get(0).waitingFor()).containsExactly(2);
    assertThat(records.get(FlightRecorder.CAPACITY).occurrence()).isEqualTo(1004);
  }

  @Test
  void occurrencesStartAgainAfterAResetAndOlderFailuresAreNoDivergence() {
    waitForRankTwo("orders");
    job.epoch++;
    job.repeat("orders", 1, call -> {});

    assertThat(job.report(0).flightRecords())
        .last()
        .matches(r -> r.epoch() == 1 && r.occurrence() == 1);
    assertThat(job.report().flightReport()).doesNotContain("diverged");
  }

  @Test
  void aNameCannotDriveTheTerminal() {
    waitForRankTwo("a\u001b[2J\nb");

    assertThat(job.report().report() + job.report().flightReport())
        .doesNotContain("\u001b")
        .contains("[2J\\u000ab");
  }
}
