package dev.dovetail.engine.internal.telemetry.profiler;

import static dev.dovetail.engine.internal.telemetry.profiler.ScriptedJob.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dovetail.profile.RunReport;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each prediction is compared with the same scripted job, run again without the cause. */
class ReplayTest {
  private static RunReport steps(
      int ranks, int calls, long work, ObjIntConsumer<ScriptedJob.Call> causes) {
    int[] step = {0};
    return ScriptedJob.traced(ranks)
        .repeat(
            calls,
            call -> {
              Arrays.fill(call.work, work);
              causes.accept(call, step[0]++);
            })
        .report();
  }

  private static List<String> causes(RunReport run) {
    return run.repairs().stream().map(r -> r.cause() + " " + r.finding().rank()).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"own-code", "paused", "gc", "spill", "consumer", "slow-link"})
  void aCauseOfAnySizeAndLengthIsNamedWithWhatMendingItSaves(String cause) {
    for (int seed = 0; seed < 20; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      int ranks = random.nextInt(3, 9);
      int rank = random.nextInt(ranks);
      int length = seed % 2 == 0 ? 40 : random.nextInt(1, 4);
      int first = random.nextInt(41 - length);
      long extra = random.nextLong(400 * MS, 2000 * MS) / length;
      RunReport healthy = steps(ranks, 40, 50 * MS, noise(seed));
      ObjIntConsumer<ScriptedJob.Call> noise = noise(seed);
      RunReport slow =
          steps(
              ranks,
              40,
              50 * MS,
              (call, step) -> {
                noise.accept(call, step);
                if (step >= first && step < first + length) {
                  plant(cause, call, rank, extra);
                }
              });
      assertThat(causes(healthy)).as("seed %s", seed).isEmpty();
      assertThat(causes(slow)).as("seed %s", seed).containsExactly(cause + " " + rank);
      assertThat(slow.replaySeconds().orElseThrow()).isCloseTo(slow.seconds(), withinPercentage(1));
      assertThat(slow.repairs().get(0).secondsAfter())
          .as("seed %s", seed)
          .isCloseTo(healthy.seconds(), withinPercentage(3));
    }
  }

  @ParameterizedTest
  @CsvSource({"67108864, 0", "1048576, 1"})
  void betweenTwoRanksOneDirectionIsSlowOnlyIfItsRateIsLowToo(int bytes, int findings) {
    RunReport run =
        steps(
            2,
            10,
            50 * MS,
            (call, step) -> {
              call.bytes[0][1] = call.bytes[1][0] = bytes;
              call.transit[0][1] = 250 * MS;
            });
    assertThat(causes(run)).hasSize(findings).allMatch("slow-link 0"::equals);
  }

  @ParameterizedTest
  @CsvSource({"0, skew 1", "1, skew 1", "2, skew 1", "3, own-code 1"})
  void workOnSkewedDataIsSkewAlsoAfterTwoSmallCollectives(int collectives, String cause) {
    ScriptedJob job =
        ScriptedJob.traced(4)
            .repeat("rows", 1, call -> Arrays.stream(call.bytes).forEach(sender -> sender[1] *= 5))
            .repeat(
                "statistics",
                collectives,
                call -> Arrays.stream(call.bytes).forEach(sender -> Arrays.fill(sender, 100)))
            .repeat(
                "next", 1, call -> Arrays.setAll(call.work, rank -> (rank == 1 ? 2500 : 500) * MS));
    assertThat(causes(job.report())).containsExactly(cause);
  }

  @Test
  void aLinkInSharedMemoryIsNeverSlow() {
    ScriptedJob job = ScriptedJob.traced(3);
    job.statistics
        .get(0)
        .gauge(Catalogue.PEER_TRANSPORT, Labels.of("peer", "1", "transport", "shm"), () -> 1);
    assertThat(causes(job.repeat(10, call -> call.transit[0][1] = 250 * MS).report())).isEmpty();
  }

  private static ObjIntConsumer<ScriptedJob.Call> noise(int seed) {
    SplittableRandom random = new SplittableRandom(-seed);
    return (call, step) -> Arrays.setAll(call.work, r -> call.work[r] + random.nextLong(3 * MS));
  }

  private static void plant(String cause, ScriptedJob.Call call, int rank, long nanos) {
    switch (cause) {
      case "own-code" -> call.work[rank] += nanos;
      case "paused" -> call.stopped[rank] += nanos;
      case "gc" -> call.gc[rank] += nanos;
      case "spill" -> call.spill[rank] += nanos;
      case "consumer" -> call.consuming[rank] += nanos;
      default -> call.transit[rank][(rank + 1) % call.work.length] += nanos;
    }
  }

  @Test
  void aRankThatIsAQuarterSlowerAtEveryStepCostsAFifth() {
    RunReport run = steps(4, 50, 60 * MS, (call, step) -> call.work[2] += 14 * MS);
    // The slowest rank does not wait for the transfer, which takes 1 ms of each step once it is
    // mended.
    assertThat(run.repairs().get(0).savesSeconds()).isCloseTo(50 * 0.013, within(0.01));
    assertThat(run.headline())
        .isEqualTo(
            "rank 2 was slow in its own code: mend that and the run takes 3.05 s instead of 3.7 s");
  }

  @Test
  void aCallThatEndsAMomentAfterItsLastInputDoesNotHideTheRankThatItWaitedFor() {
    RunReport run =
        steps(
            3,
            40,
            20 * MS,
            (call, step) -> {
              call.producing[1] += 30 * MS;
              Arrays.fill(call.ending, MS);
            });

    assertThat(causes(run)).containsExactly("own-code 1");
    assertThat(run.repairs().get(0).savesSeconds()).isCloseTo(40 * 0.029, within(0.05));
  }

  @Test
  void aHotPartitionOfTheLastStageIsNamedAndMorePartitionsAreNotAdvised() {
    RunReport run =
        ScriptedJob.traced(4)
            .repeat("groups", 1, call -> Arrays.stream(call.bytes).forEach(row -> row[1] *= 10))
            .work(150 * MS, 1500 * MS, 150 * MS, 150 * MS)
            .report();
    assertThat(causes(run)).containsExactly("skew 1");
    assertThat(run.repairs().get(0).secondsAfter()).isCloseTo(1.95 / 4, within(0.02));
    assertThat(run.findings().get(0).text()).contains("in partition 1");
    assertThat(run.findings().get(0).advice()).contains("more partitions do not split a key");
  }

  @ParameterizedTest
  @CsvSource({"10, 10", "12, 8"})
  void theWorkOfTwoHotRanksIsSpreadAndNoneIsDropped(int first, int second) {
    RunReport run =
        ScriptedJob.traced(4)
            .repeat(
                "groups",
                1,
                call -> {
                  for (int[] row : call.bytes) {
                    row[1] *= first;
                    row[3] *= second;
                  }
                })
            .work(150 * MS, 150 * MS * first, 150 * MS, 150 * MS * second)
            .report();

    assertThat(causes(run)).containsExactlyInAnyOrder("skew 1", "skew 3");
    assertThat(run.repairs().get(1).secondsAfter()).isCloseTo(22 * 0.15 / 4, within(0.02));
  }

  @Test
  void aSlowRankThatChangesFromStepToStepIsImbalanceWithItsCost() {
    RunReport run = steps(4, 40, 25 * MS, (call, step) -> call.work[step % 4] += 20 * MS);
    assertThat(run.imbalanceSeconds().orElseThrow()).isCloseTo(0.8, within(0.05));
    assertThat(run.headline())
        .startsWith("the slowest rank changes from step to step, which costs");
  }

  @Test
  void aDifferentSlowRankInEachStageGivesEachItsShare() {
    ScriptedJob job = ScriptedJob.traced(4);
    for (int rank : List.of(0, 1, 2, 3)) {
      job.repeat(
          "stage " + rank,
          1,
          call -> Arrays.setAll(call.work, r -> r == rank ? 900 * MS : 500 * MS));
    }
    RunReport run = job.report();
    assertThat(run.headline()).startsWith("the slowest rank changes");
    assertThat(run.repairs()).hasSize(4).last().matches(last -> last.secondsAfter() < 2.05);
  }

  @Test
  void oneSlowRankHidesAnother() {
    RunReport run =
        steps(
            4,
            50,
            20 * MS,
            (call, step) -> {
              call.work[1] += 40 * MS;
              call.work[3] += 28 * MS;
            });
    assertThat(causes(run)).containsExactly("own-code 1", "own-code 3");
    assertThat(run.repairs().get(0).savesSeconds()).isCloseTo(50 * 0.011, within(0.02));
    assertThat(run.repairs().get(1).savesSeconds()).isCloseTo(0, within(0.02));
    assertThat(run.repairs().get(1).secondsAfter()).isCloseTo(1.05, within(0.02));
    assertThat(run.verdict()).contains("it hides rank 3", "because rank 1 hides it");
  }

  @Test
  void latenessThatTheOthersFillWithWorkCostsNothing() {
    RunReport run =
        steps(
            3,
            50,
            10 * MS,
            (call, step) -> {
              call.producing[2] = 35 * MS;
              call.overlap[0] = call.overlap[1] = 50 * MS;
            });
    assertThat(run.findings()).noneMatch(finding -> finding.rank() == 2);
  }

  @Test
  void aHealthyRunSaysWhereItsTimeWent() {
    RunReport run = steps(3, 100, 9 * MS, (call, step) -> {});
    assertThat(run.headline())
        .isEqualTo(
            "no rank or link held the others up; the time went to 90% own code, 10% transfer");
    assertThat(run.criticalPathSeconds().values().stream().mapToDouble(s -> s).sum())
        .isCloseTo(run.seconds(), within(0.005));
  }

  @Test
  void withoutEveryRankItCannotTellAndPredictsNothing() {
    RunReport run = RunReport.of(steps(3, 10, 9 * MS, (call, step) -> {}).ranks().subList(0, 2));
    assertThat(run.headline()).isEqualTo("cannot tell, because there is no report of rank 2");
    assertThat(run.replaySeconds()).isEmpty();
    assertThat(run.repairs()).isEmpty();
  }

  @Test
  void timeInWaitsThatAreNotTracedIsNotCalledHealthy() {
    ScriptedJob job = ScriptedJob.traced(2);
    job.repeat(
        10,
        call -> {
          Arrays.fill(call.work, 50 * MS);
          job.profilers.forEach(profiler -> profiler.tracer().waitedUntraced(40 * MS));
        });
    assertThat(job.report().headline()).startsWith("cannot tell, because rank 0 spent 78%");
  }

  @Test
  void aFinalGatherInWhichTheOthersWaitDoesNotHideASlowRank() {
    ScriptedJob job = ScriptedJob.traced(3).repeat(5, call -> Arrays.fill(call.work, 100 * MS));
    job.profilers.get(0).tracer().waitedUntraced(800 * MS);
    job.profilers.get(2).tracer().waitedUntraced(800 * MS);
    RunReport run = job.work(900 * MS, 900 * MS, 900 * MS).report();

    assertThat(causes(run)).containsExactly("own-code 1");
    assertThat(run.repairs().get(0).savesSeconds()).isCloseTo(0.8, within(0.01));
  }

  @Test
  void aGatherBeforeTheFirstCallIsNotTakenOutOfASlowRanksFirstStep() {
    ScriptedJob job = ScriptedJob.traced(3);
    job.statistics.forEach(Statistics::clear);
    job.profilers.forEach(profiler -> profiler.tracer().waitedForGather(800 * MS));
    RunReport run = job.repeat(4, call -> call.work[2] = 400 * MS).report();

    assertThat(causes(run)).containsExactly("own-code 2");
    assertThat(run.repairs().get(0).savesSeconds()).isCloseTo(1.6, within(0.01));
  }

  @Test
  void mostRanksBeingSlowerThanOneIsNotCalledHealthy() {
    RunReport run = steps(4, 20, 60 * MS, (call, step) -> call.work[0] = 30 * MS);

    assertThat(run.headline()).contains("the work is uneven: rank 0 waited 600 ms");
  }

  @Test
  void aPauseThatDelaysSeveralTransfersAtOnceCountsOnce() {
    RunReport run =
        steps(4, 20, 50 * MS, (call, step) -> call.stopped[1] = step == 9 ? 800 * MS : 0);

    assertThat(run.findings().get(0).seconds()).isCloseTo(0.8, within(0.01));
  }

  @Test
  void afterAFinalClearTheHeadlineQuotesTheReplayOfTheWindowBefore() {
    ScriptedJob job = ScriptedJob.traced(3).repeat(10, call -> call.stopped[1] = 100 * MS);
    job.statistics.forEach(Statistics::clear);
    RunReport run = job.report();

    assertThat(run.findings()).isEmpty();
    assertThat(run.headline())
        .contains("no operation; earlier, rank 1 was paused from outside: mend that");
  }

  @Test
  void aShortLastWindowDoesNotHideTheFindingOfALongOneBefore() {
    ScriptedJob job = ScriptedJob.traced(3).repeat(10, call -> call.work[1] = 100 * MS);
    job.statistics.forEach(Statistics::clear);

    assertThat(job.repeat("end", 1, call -> {}).report().headline())
        .contains("earlier, in shuffle \"step\", rank 1");
  }

  @Test
  void aMillionCallsStaySmallAndKeepBothASteadyAndARecentCause() {
    ObjIntConsumer<ScriptedJob.Call> steady =
        (call, step) -> call.work[0] += step < 500_000 ? 2 * MS : 0;
    RunReport run =
        steps(
            2,
            1_000_000,
            MS,
            (call, step) -> {
              steady.accept(call, step);
              call.stopped[1] = step == 999_000 ? 300_000 * MS : 0;
            });
    assertThat(run.ranks().get(0).toBytes()).hasSizeLessThan(512 << 10);
    assertThat(causes(run)).containsExactly("own-code 0", "paused 1");
    assertThat(run.repairs().get(0).savesSeconds()).isCloseTo(500, withinPercentage(25));
    assertThat(run.repairs().get(1).savesSeconds()).isCloseTo(300, withinPercentage(1));
  }
}
