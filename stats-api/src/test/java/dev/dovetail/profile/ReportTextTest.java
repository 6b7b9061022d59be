package dev.dovetail.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.profile.internal.trace.FailureData;
import dev.dovetail.profile.internal.trace.FlightData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.verdict.Cause;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTextTest {
  private final RunReport run =
      RunReport.of(List.of(SampleRank.report(0, 2), SampleRank.report(1, 2)));

  @Test
  void theReportHasTheRanksTheOperationsAndTheVerdict() {
    assertThat(run.report())
        .isEqualTo(
            """
            2 ranks, 2 s, 2 KiB over the network (1 KiB/s), 2 KiB local, 14 rows in, 18 rows out

              rank   sent  received   kept  late   peak  limit  spilled
                 0  1 KiB     1 KiB  1 KiB   0 s  4 KiB  1 MiB      0 B
                 1  1 KiB     1 KiB  1 KiB   0 s  4 KiB  1 MiB      0 B
              Peak and spilled count from the start; the peak includes reserved memory.

            Operations, longest first:
              shuffle "größe": 1 call, 2 s, 4 KiB
                at Job.java:7

            Verdict: rank 1 caused 100% of the waiting (1 s), by arriving late
              Evidence: Its own code took 2 s; a typical other rank's, 1 s.
              Try: Profile this rank's own code, and check its host for other load and slow input.
            """);
  }

  @Test
  void theHeadlineIsTheVerdictsFirstSentence() {
    assertThat(run.verdict()).startsWith("Verdict: " + run.headline() + "\n");
    assertThat(RunReport.of(List.of()).headline()).isEqualTo("none, because no rank reported");
  }

  @Test
  void anOperationsSlowestTimeIsThatOfOneRank() {
    OperationProfile operation = run.operation("größe").orElseThrow();

    assertThat(operation.seconds()).containsExactly(2, 1);
    assertThat(operation.slowestSeconds()).isEqualTo(2);
  }

  @Test
  void theFlightReportNamesTheRankThatLeftNoReport() {
    RankData survivor = SampleRank.data(0, 2, "shuffle", new FailureData(4, 1, "gone\n"));

    assertThat(RunReport.of(List.of(SampleRank.report(survivor))).flightReport().lines())
        .containsExactly(
            "Unfinished: shuffle \"größe\" #1",
            "  rank 0: failed, waiting for rank 1",
            "There is no report of rank 1. The others were waiting for rank 1; a rank that was"
                + " killed, frozen or cut off leaves none.",
            "Rank 0, latest last:",
            "  3 s ago: shuffle \"größe\" #1: failed after 2 s, sent 1 KiB, received 0 B, waiting"
                + " for rank 1 (gone\\u000a)");
  }

  @Test
  void internalEnumsHaveTheConstantsOfThePublicOnes() {
    assertThat(Arrays.toString(Cause.values())).isEqualTo(Arrays.toString(Finding.Kind.values()));
    assertThat(Arrays.toString(FlightData.State.values()))
        .isEqualTo(Arrays.toString(FlightRecord.State.values()));
  }
}
