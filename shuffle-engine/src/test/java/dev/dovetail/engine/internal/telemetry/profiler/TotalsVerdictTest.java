package dev.dovetail.engine.internal.telemetry.profiler;

import static dev.dovetail.engine.internal.telemetry.profiler.ScriptedJob.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dovetail.profile.Finding;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.text.RunText;
import dev.dovetail.profile.internal.trace.WindowData;
import dev.dovetail.profile.internal.verdict.TotalsVerdict;
import dev.dovetail.profile.internal.view.ReportData;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The verdict on reports that have no trace. */
class TotalsVerdictTest {
  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 16})
  void aRankThatSleepsIsTheOnlyStragglerAndCostsItsSleep(int ranks) {
    ScriptedJob job = new ScriptedJob(ranks).repeat(3, call -> call.work[1] += 1000 * MS);

    assertThat(job.verdict()).containsExactly("straggler 1");
    RunReport run = job.report();
    assertThat(run.findings().get(0).seconds()).isCloseTo(3, within(0.02));
    assertThat(run.lateSeconds()[1]).isCloseTo(3, within(0.02));
    assertThat(run.lateSeconds()[0]).isLessThan(0.02);
    assertThat(run.verdict())
        .contains("rank 1 caused 100% of the waiting (3 s)", "Evidence", "Try");
  }

  @Test
  void aProgramThatEndsWithAClearStillHearsOfItsWeightiestFinding() {
    ScriptedJob job = new ScriptedJob(3).repeat("scan", 3, call -> call.work[0] += 100 * MS);
    job.clear();
    job.repeat("join", 3, call -> call.work[2] += 1000 * MS).clear();

    assertThat(job.verdict()).isEmpty();
    assertThat(job.report().verdict())
        .contains("has no operation; earlier, in shuffle \"join\", rank 2 caused");
  }

  @Test
  void pausesThatMustHaveOverlappedAreOneFinding() {
    ScriptedJob job =
        new ScriptedJob(16)
            .repeat(
                5,
                call -> {
                  Arrays.fill(call.gc, 0, 6, 100 * MS);
                  call.gc[3] = 110 * MS;
                });

    assertThat(job.verdict()).containsExactly("gc 3");
  }

  @Test
  void aDumpThatClaimsANegativeSpanHasNoFinding() {
    assertThat(TotalsVerdict.findings(2, Map.of(0, new WindowData(0, -1, List.of())))).isEmpty();
  }

  @Test
  void whatARankKeptIsNeitherSentNorReceived() {
    RunReport run = new ScriptedJob(3).repeat(1, call -> call.bytes[0][0] = 5 << 20).report();

    assertThat(RunText.rankTable(ReportData.of(run)).get(0))
        .startsWith("rank", "sent", "received", "kept");
    assertThat(RunText.rankTable(ReportData.of(run)).get(1))
        .startsWith("0", "2 MiB", "2 MiB", "5 MiB");
    assertThat(RunText.summary(ReportData.of(run)))
        .contains("6 MiB over the network", "7 MiB local");
  }

  @Test
  void aRankThatBeginsOnTimeButProducesSlowlyIsAStragglerAndNotLate() {
    ScriptedJob job = new ScriptedJob(4).repeat(5, call -> call.producing[3] = 100 * MS);

    assertThat(job.verdict()).containsExactly("straggler 3");
    assertThat(job.report().lateSeconds()[3]).isZero();
  }

  @Test
  void twoStragglersAreBothNamedWithTheSlowerFirst() {
    ScriptedJob job =
        new ScriptedJob(4)
            .repeat(
                10,
                call -> {
                  call.work[0] = 80 * MS;
                  call.work[2] = 100 * MS;
                });

    assertThat(job.verdict()).containsExactly("straggler 2", "straggler 0");
  }

  @Test
  void aSmallLatenessCountsWhenItIsSteady() {
    ScriptedJob job =
        new ScriptedJob(4)
            .repeat(
                50,
                call -> {
                  Arrays.fill(call.work, 100 * MS);
                  call.work[2] = 110 * MS;
                });

    assertThat(job.verdict()).containsExactly("straggler 2");
  }

  @Test
  void latenessThatTheBytesExplainIsSkewAndTheRestIsNot() {
    assertThat(withFourTimesTheBytes(40 * MS)).containsExactly("skew 1");
    assertThat(withFourTimesTheBytes(1000 * MS)).containsExactly("straggler 1");
  }

  private static List<String> withFourTimesTheBytes(long work) {
    return new ScriptedJob(4)
        .repeat(
            20,
            call -> {
              Arrays.fill(call.work, 10 * MS);
              call.work[1] = work;
              Arrays.stream(call.bytes).forEach(row -> row[1] = 4 << 20);
            })
        .verdict();
  }

  @Test
  void aHeavyReceiverIsSkewAndNeitherAStragglerNorASlowLink() {
    assertThat(new ScriptedJob(4).repeat(20, call -> flood(call, 1)).verdict())
        .containsExactly("skew 1");
  }

  @Test
  void skewsThatCancelOutOverTheWindowAreStillFound() {
    ScriptedJob job = new ScriptedJob(3);
    for (int rank : List.of(0, 1, 2)) {
      job.repeat("to " + rank, 10, call -> flood(call, rank));
    }

    assertThat(job.verdict()).containsExactlyInAnyOrder("skew 0", "skew 1", "skew 2");
    assertThat(job.report().operation("to 2").orElseThrow().findings())
        .extracting(Finding::rank)
        .containsExactly(2);
  }

  private static void flood(ScriptedJob.Call call, int receiver) {
    for (int from = 0; from < call.work.length; from++) {
      call.bytes[from][receiver] = 64 << 20;
      call.transit[from][receiver] = 60 * MS;
    }
  }

  @Test
  void aFewUnevenBytesExplainNoWaiting() {
    ScriptedJob job =
        new ScriptedJob(4)
            .repeat(
                20,
                call -> {
                  Arrays.setAll(call.bytes, from -> new int[] {0, 4, 8, 12});
                  Arrays.fill(call.work, 10 * MS);
                  call.work[3] = 25 * MS;
                });

    assertThat(job.verdict()).containsExactly("straggler 3");
  }

  @Test
  void aRanksOwnMeasurementsNameTheCauseOfItsLateness() {
    assertThat(new ScriptedJob(4).repeat(10, call -> call.gc[2] = 50 * MS).verdict())
        .containsExactly("gc 2");
    assertThat(new ScriptedJob(4).repeat(10, call -> call.spill[0] = 50 * MS).verdict())
        .containsExactly("spill 0");
    assertThat(new ScriptedJob(4).repeat(10, call -> call.consuming[3] = 50 * MS).verdict())
        .containsExactly("backpressure 3");
  }

  @Test
  void ranksThatPauseInTurnAreAllNamedButRanksThatPauseTogetherAreNot() {
    int[] turn = {0};
    assertThat(new ScriptedJob(3).repeat(30, call -> call.gc[turn[0]++ % 3] = 50 * MS).verdict())
        .containsExactlyInAnyOrder("gc 0", "gc 1", "gc 2");
    assertThat(new ScriptedJob(3).repeat(30, call -> Arrays.fill(call.gc, 50 * MS)).verdict())
        .isEmpty();
  }

  @Test
  void aRankThatSpillsWhileItSleepsIsOnlyAStraggler() {
    ScriptedJob job =
        new ScriptedJob(4)
            .repeat(
                5,
                call -> {
                  call.work[1] = 100 * MS;
                  call.backgroundSpill[1] = 90 * MS;
                });

    assertThat(job.verdict()).containsExactly("straggler 1");
  }

  @Test
  void waitingForCreditFromARankThatSpillsIsSpill() {
    ScriptedJob job =
        new ScriptedJob(4)
            .repeat(
                10,
                call -> {
                  Arrays.stream(call.credit).forEach(row -> row[2] = 50 * MS);
                  call.backgroundSpill[2] = 10 * MS;
                });

    assertThat(job.verdict()).containsExactly("spill 2");
  }

  @Test
  void waitingForCreditPointsAtTheReceiver() {
    ScriptedJob job =
        new ScriptedJob(4)
            .repeat(10, call -> Arrays.stream(call.credit).forEach(row -> row[2] = 50 * MS));

    assertThat(job.verdict()).containsExactly("backpressure 2");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 16})
  void aSlowLinkIsChargedToItsSenderAndNotToTheReceiverThatItMakesLate(int ranks) {
    ScriptedJob job =
        new ScriptedJob(ranks)
            .repeat(
                20,
                call -> {
                  Arrays.fill(call.work, 60 * MS);
                  call.transit[2][0] = 50 * MS;
                });

    assertThat(job.report().lateSeconds()[0]).isGreaterThan(0.8);
    assertThat(job.verdict()).containsExactly("slow-link 2");
    assertThat(job.report().findings().get(0).peer()).hasValue(0);
  }

  @Test
  void aRankWhoseLinksAreAllSlowIsNamedOnce() {
    ScriptedJob job =
        new ScriptedJob(4)
            .repeat(
                10,
                call -> {
                  Arrays.fill(call.transit[1], 100 * MS);
                  Arrays.stream(call.transit).forEach(row -> row[1] = 100 * MS);
                });

    assertThat(job.verdict()).containsExactly("slow-link 1");
  }

  @Test
  void ranksThatTakeTurnsAtBeingLastAreHealthy() {
    for (int seed = 0; seed < 20; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      ScriptedJob job =
          new ScriptedJob(2 + seed % 4)
              .repeat(
                  400,
                  call -> {
                    Arrays.setAll(call.work, rank -> noise(random));
                    for (long[] row : call.transit) {
                      Arrays.setAll(row, rank -> noise(random));
                    }
                  });
      assertThat(job.verdict()).as("seed %s", seed).isEmpty();
    }
  }

  private static long noise(SplittableRandom random) {
    return random.nextLong(random.nextInt(20) == 0 ? 20 * MS : 2 * MS);
  }

  @Test
  void aClearForgetsTheStragglerButItsOperationKeepsItsVerdict() {
    ScriptedJob job = new ScriptedJob(3).repeat(3, call -> call.work[1] = 500 * MS);
    job.clear();
    job.repeat(10, call -> {});

    assertThat(job.verdict()).isEmpty();
    assertThat(job.report().earlierOperations().get(0).findings())
        .extracting(Finding::rank)
        .containsExactly(1);
  }

  @Test
  void oneRanksReportAloneNamesTheStragglerAndSaysWhatItCannotKnow() {
    ScriptedJob job = new ScriptedJob(4).repeat(3, call -> call.gc[2] = 500 * MS);

    Finding finding = RunReport.of(List.of(job.report(0))).findings().get(0);

    assertThat(finding.rank()).isEqualTo(2);
    assertThat(finding.evidence()).contains("report is not here");
  }

  @Test
  void theBlameCounterAddsUpOverRanksToTheWaitingThatWasCaused() {
    assertThat(blame(new ScriptedJob(4).repeat(30, call -> call.gc[2] = 400 * MS), "gc", 2))
        .isCloseTo(12, within(0.2));
    assertThat(
            blame(new ScriptedJob(4).repeat(30, c -> c.transit[1][3] = 400 * MS), "slow-link", 1))
        .isBetween(5.0, 12.0);
  }

  /** Returns the seconds of the one series that all ranks together may have. */
  private static double blame(ScriptedJob job, String cause, int rank) {
    job.profilers.forEach(Profiler::close);
    Snapshot all = Snapshot.merge(job.statistics.stream().map(s -> s.lifetime()).toList());
    assertThat(all.series("verdict-blame"))
        .containsOnlyKeys(Labels.of("cause", cause, "peer", Integer.toString(rank)));
    return all.get("verdict-blame").sum() / 1e9;
  }
}
