package dev.dovetail.sparklog;

import static dev.dovetail.sparklog.MadeLog.tasks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dovetail.sparklog.MadeLog.MadeTask;
import dev.dovetail.sparklog.internal.output.SparkText;
import dev.dovetail.sparklog.internal.verdict.SparkCause;
import dev.dovetail.sparklog.internal.verdict.SparkFinding;
import dev.dovetail.sparklog.internal.verdict.TimeUse;
import dev.dovetail.sparklog.internal.verdict.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each cause is planted, and its prediction compared with the same query without it. */
class VerdictTest {
  @TempDir Path folder;

  private final MadeLog log = MadeLog.warm(4, 2);

  private Verdict verdict(long query) throws IOException {
    return verdict(log.lines(), query);
  }

  private Verdict verdict(List<String> lines, long query) throws IOException {
    return MadeLog.read(folder, lines).verdicts().stream()
        .filter(each -> each.query().sql() && each.query().id() == query)
        .findAny()
        .orElseThrow();
  }

  private long run(List<MadeTask> tasks) {
    return log.query("q", () -> log.stage(tasks));
  }

  private long run(int count, long millis, Consumer<MadeTask> change) {
    List<MadeTask> tasks = tasks(count, millis);
    tasks.forEach(change);
    return run(tasks);
  }

  private SparkFinding only(SparkCause cause, long mendedMillis) throws IOException {
    List<SparkFinding> findings = verdict(0).findings();
    assertThat(findings).extracting(SparkFinding::cause).containsExactly(cause);
    assertThat(findings.get(0).millisAfter()).isCloseTo((double) mendedMillis, withinPercentage(8));
    assertThat(verdict(1).health()).isEqualTo(Verdict.Health.HEALTHY);
    return findings.get(0);
  }

  @Test
  void aSlowExecutorIsNamedAndWouldTakeMoreTasksOnceMended() throws IOException {
    log.slowdowns.put(2, 5.0);
    run(tasks(160, 300));
    log.slowdowns.clear();

    SparkFinding finding = only(SparkCause.SLOW_EXECUTOR, run(tasks(160, 300)));

    assertThat(finding.executor()).isEqualTo("2");
    assertThat(finding.stage()).isEqualTo(1);
    assertThat(finding.node()).isEqualTo("SortMergeJoin [k], [k], Inner");
    assertThat(finding.text())
        .startsWith("executor 2 on host-1 was slow: mend that and the query takes 6.");
  }

  @Test
  void aSlowExecutorIsNamedWhenItsSlotComesFreeJustAsTheLastTaskStarts() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    MadeLog two = MadeLog.warm(2, 2);
    two.slowdowns.put(1, 10.0);
    for (int query = 0; query < 300; query++) {
      List<MadeTask> tasks = tasks(random.nextInt(38, 43), 120);
      for (MadeTask task : tasks) {
        task.delay = random.nextInt(random.nextBoolean() ? 5 : 30);
        task.notedLate = random.nextInt(12);
      }
      two.query("q", () -> two.stage(tasks));
    }

    assertThat(MadeLog.read(folder, two.lines()).verdicts())
        .filteredOn(each -> each.query().sql())
        .hasSize(300)
        .extracting(Verdict::headline)
        .allMatch(headline -> headline.startsWith("executor 1 on host-0 was slow"));
  }

  @Test
  void aHostIsNamedWhenAllItsExecutorsAreSlow() throws IOException {
    log.slowdowns.putAll(Map.of(0, 3.0, 1, 3.0));
    run(tasks(160, 300));
    log.slowdowns.clear();

    assertThat(only(SparkCause.SLOW_HOST, run(tasks(160, 300))).text())
        .startsWith("host host-0 (executors 0, 1) was slow");
  }

  @Test
  void aNewExecutorIsNotCalledFaulty() throws IOException {
    log.addExecutor("new", 8, 0);
    log.slowdowns.put(4, 4.0);
    run(tasks(160, 300));
    log.slowdowns.clear();

    assertThat(only(SparkCause.COLD_EXECUTOR, run(tasks(160, 300))).advice())
        .contains("minExecutors");
  }

  @Test
  void aHotPartitionIsSkewAndItsWorkIsSpreadNotDropped() throws IOException {
    List<MadeTask> skewed = tasks(40, 100);
    skewed.set(7, new MadeTask(12_100, 12_100_000));
    run(skewed);

    SparkFinding finding = only(SparkCause.SKEW, run(tasks(40, 400)));

    assertThat(finding.evidence()).contains("Task 7", "12,100,000 records", "76%");
    assertThat(finding.advice()).contains("skewJoin");
  }

  @Test
  void fewCostlyRowsCanBeSkewedOrInTooFewPartitions() throws IOException {
    List<MadeTask> skewed = tasks(16, 90);
    skewed.forEach(task -> task.records = 0);
    skewed.set(3, new MadeTask(6400, 600));
    skewed.get(3).startUp = 1500;
    run(skewed);
    run(1, 2400, task -> task.records = 200);
    run(1, 4000, task -> task.records = 0);

    assertThat(verdict(0).findings())
        .extracting(SparkFinding::cause)
        .containsExactly(SparkCause.SKEW);
    assertThat(verdict(1).findings())
        .extracting(SparkFinding::cause)
        .containsExactly(SparkCause.TOO_FEW_PARTITIONS);
    assertThat(verdict(2).findings())
        .extracting(SparkFinding::cause)
        .containsExactly(SparkCause.TOO_FEW_PARTITIONS);
  }

  @Test
  void theFirstTasksOfAnApplicationAreNotHeldAgainstAnExecutor() throws IOException {
    MadeLog cold = new MadeLog();
    cold.addExecutor("a", 3, 0);
    cold.addExecutor("b", 3, 0);
    List<MadeTask> tasks = tasks(15, 100);
    IntStream.range(0, 6).forEach(index -> tasks.get(index).millis = index < 3 ? 2500 : 2900);
    cold.query("first", () -> cold.stage(tasks));

    assertThat(verdict(cold.lines(), 0).findings()).isEmpty();
  }

  @Test
  void oneWaveIsEnoughForAVerySlowExecutor() throws IOException {
    log.slowdowns.put(3, 3.3);
    run(tasks(8, 1300));
    log.slowdowns.clear();

    assertThat(only(SparkCause.SLOW_EXECUTOR, run(tasks(8, 1300))).executor()).isEqualTo("3");
  }

  @Test
  void aReplacementIsNoFurtherExecutor() throws IOException {
    log.addExecutor("new", 2, 5000);
    log.lose(0);
    run(tasks(24, 2000));
    List<String> lines = log.lines();

    assertThat(verdict(lines, 0).findings())
        .extracting(SparkFinding::cause)
        .doesNotContain(SparkCause.EXECUTOR_START);
    assertThat(verdict(lines, 0).twice().orElseThrow().executors()).isEqualTo(8);
  }

  @Test
  void waitingForALostExecutorsReplacementIsAFindingThoughNoTaskFailed() throws IOException {
    MadeLog one = MadeLog.warm(1, 2);
    one.addExecutor("new", 2, 6000);
    one.lose(0);
    one.query("q", () -> one.stage(tasks(4, 300)));

    SparkFinding finding = verdict(one.lines(), 0).findings().get(0);

    assertThat(finding.cause()).isEqualTo(SparkCause.EXECUTOR_LOST);
    assertThat(finding.executor()).isEqualTo("0");
    assertThat(finding.millisAfter()).isCloseTo(655, withinPercentage(5));
  }

  @Test
  void aLongWaitForSlotsThatNothingExplainsIsNotHealthy() throws IOException {
    MadeLog one = MadeLog.warm(1, 1);
    List<MadeTask> tasks = tasks(6, 150);
    tasks.forEach(task -> task.delay = 400);
    one.query("q", () -> one.stage(tasks));

    assertThat(verdict(one.lines(), 0).headline())
        .startsWith("cannot tell, because its tasks waited for a slot for 71%");
  }

  @Test
  void theTextShowsAShortQueryWhoseTaskFailed() throws IOException {
    run(tasks(8, 60_000));
    List<MadeTask> tasks = tasks(8, 20);
    tasks.get(0).failures = 1;
    run(tasks);

    assertThat(SparkText.of(MadeLog.read(folder, log.lines())))
        .contains("although 1 task attempt failed");
  }

  @Test
  void aSlowTaskWithOrdinaryDataIsNoSkew() throws IOException {
    List<MadeTask> tasks = tasks(160, 200);
    tasks.get(20).millis = 20_000;
    tasks.get(20).computes = false;
    run(tasks);

    assertThat(only(SparkCause.SLOW_TASK, run(tasks(160, 200))).advice())
        .contains("spark.speculation");
  }

  @Test
  void collectionAndFetchWaitsAreTakenOffTheTasks() throws IOException {
    run(32, 1000, task -> task.gc = 1500);
    only(SparkCause.GC, run(32, 1000, task -> task.gc = 50));

    run(32, 1000, task -> task.fetchWait = 1500);
    assertThat(verdict(2).findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.cause()).isEqualTo(SparkCause.FETCH_WAIT);
              assertThat(finding.savesMillis()).isCloseTo(6000, withinPercentage(1));
            });
  }

  @Test
  void oneExecutorsPausesAreGcOnThatExecutor() throws IOException {
    List<MadeTask> tasks = tasks(8, 2000);
    tasks.subList(2, 4).forEach(task -> task.gc = 6000);
    run(tasks);

    assertThat(only(SparkCause.GC, run(8, 2000, task -> task.gc = 100)).executor()).isEqualTo("1");
  }

  @Test
  void spillNamesItsNodeAndIsMarkedAsAnEstimate() throws IOException {
    run(8, 10_000, task -> task.spilled = 1L << 30);

    assertThat(verdict(0).findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.cause()).isEqualTo(SparkCause.SPILL);
              assertThat(finding.node()).isEqualTo("Sort [k ASC]");
              assertThat(finding.estimated()).isTrue();
              assertThat(finding.text()).endsWith("(a rough estimate)");
              assertThat(finding.advice()).contains("spark.sql.shuffle.partitions", "4 GiB");
            });
  }

  @Test
  void failedAttemptsAreRetriesAndCheapOnesAreStillMentioned() throws IOException {
    run(8, 1000, task -> task.failures = 2);
    assertThat(only(SparkCause.RETRIES, run(tasks(8, 1000))).evidence())
        .startsWith("16 task attempts failed with java.io.IOException");

    List<MadeTask> tasks = tasks(400, 200);
    tasks.get(0).failures = 1;
    run(tasks);
    assertThat(verdict(2).headline())
        .endsWith("although 1 task attempt failed with java.io.IOException");
  }

  @Test
  void tooFewPartitionsLeaveSlotsEmpty() throws IOException {
    run(tasks(2, 8000));

    assertThat(only(SparkCause.TOO_FEW_PARTITIONS, run(tasks(8, 2000))).text())
        .contains("only 2 tasks for 8 slots");
    assertThat(verdict(0).twice().orElseThrow().limit()).isEqualTo("stage 1 has only 2 tasks");
  }

  @Test
  void tooManyPartitionsCostTheirStarts() throws IOException {
    run(4000, 2, task -> task.startUp = 15);

    only(SparkCause.TOO_MANY_PARTITIONS, run(16, 500, task -> task.startUp = 15));
  }

  @Test
  void aLongGapBetweenStagesIsTheDriversTime() throws IOException {
    for (long gap : new long[] {5000, 280}) {
      log.query(
          "q",
          () -> {
            log.stage(tasks(8, 1000));
            log.now += gap;
            log.stage(tasks(8, 1000));
          });
    }

    assertThat(only(SparkCause.DRIVER, verdict(1).query().millis()).evidence())
        .contains("5.02 s, before stage 2");
  }

  @Test
  void anExecutionIsNotBlamedForWaitingOnANestedOne() throws IOException {
    log.query("insert", () -> run(tasks(8, 5000)));
    List<String> beforeSpark34 =
        log.lines().stream().map(line -> line.replace("rootExecutionId", "unknown")).toList();

    assertThat(verdict(0).findings()).isEmpty();
    assertThat(verdict(0).stages()).hasSize(1);
    assertThat(verdict(1).query().isNested()).isTrue();
    assertThat(verdict(beforeSpark34, 0).findings()).isEmpty();
    assertThat(verdict(beforeSpark34, 0).uses().get(TimeUse.OTHER_QUERIES)).isGreaterThan(0.95);
  }

  @Test
  void executorsThatComeLateAreWaitedFor() throws IOException {
    log.addExecutor("late", 56, 6000);
    run(tasks(128, 4000));

    only(SparkCause.EXECUTOR_START, run(tasks(128, 4000)));
  }

  @Test
  void aQueryBehindAnotherOneSharedItsSlots() throws IOException {
    long start = log.now;
    run(tasks(80, 1000));
    log.now = start + 500;
    run(tasks(16, 1000));

    assertThat(verdict(0).findings()).isEmpty();
    assertThat(verdict(1).findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.cause()).isEqualTo(SparkCause.OTHER_QUERIES);
              assertThat(finding.millisAfter()).isCloseTo(2076, withinPercentage(1));
            });
  }

  @Test
  void tasksThatWaitBesideFreeSlotsWaitForLocality() throws IOException {
    List<MadeTask> tasks = tasks(8, 1000);
    tasks.subList(2, 8).forEach(task -> task.delay = 3000);
    run(tasks);

    assertThat(only(SparkCause.LOCALITY_WAIT, run(tasks(8, 1000))).advice())
        .contains("spark.locality.wait");
  }

  @Test
  void aSecondCauseComesNextWithTheTimeAfterBoth() throws IOException {
    log.query(
        "q",
        () -> {
          log.now += 9300;
          log.stage(tasks(2, 8000));
        });

    List<SparkFinding> findings = verdict(0).findings();
    assertThat(findings)
        .extracting(SparkFinding::cause)
        .containsExactly(SparkCause.DRIVER, SparkCause.TOO_FEW_PARTITIONS);
    assertThat(findings.get(1).text()).contains("mend that next");
    assertThat(findings.get(1).millisAfter()).isCloseTo(2330, withinPercentage(2));
  }

  @Test
  void aSpeculativeCopyThatWinsEndsItsTask() throws IOException {
    run(tasks(8, 1000));
    List<String> lines = new ArrayList<>();
    for (String line : log.lines()) {
      if (line.contains("TaskEnd") && line.contains("\"Task ID\":15,")) {
        lines.add(
            line.replace("\"Task ID\":15,", "\"Task ID\":99,")
                .replace("\"Speculative\":false", "\"Speculative\":true"));
        lines.add(line.replace("\"Success\"", "\"TaskKilled\""));
      } else {
        lines.add(line);
      }
    }

    assertThat(verdict(lines, 0).headline())
        .isEqualTo("no executor, stage or setting held the query up");
    assertThat(verdict(lines, 0).replayMillis()).isEqualTo(verdict(0).replayMillis());
  }

  @Test
  void healthyQueriesHaveNoFindingAndScaleAsTheirSchedulerDoes() throws IOException {
    for (int seed = 0; seed < 40; seed++) {
      Verdict verdict = verdict(drawn(seed, 4).lines(), 0);

      assertThat(verdict.health())
          .as("seed %s: %s", seed, verdict.headline())
          .isEqualTo(Verdict.Health.HEALTHY);
      assertThat(verdict.uses().values().stream().mapToDouble(share -> share).sum())
          .isBetween(0.97, 1.0001);
      assertThat(verdict.half().orElseThrow().millis())
          .isCloseTo(
              (double) verdict(drawn(seed, 2).lines(), 0).query().millis(), withinPercentage(1));
      assertThat(verdict.twice().orElseThrow().millis())
          .isCloseTo(
              (double) verdict(drawn(seed, 8).lines(), 0).query().millis(), withinPercentage(1));
    }
  }

  private static MadeLog drawn(int seed, int executors) {
    SplittableRandom random = new SplittableRandom(seed);
    MadeLog made = MadeLog.warm(executors, random.nextInt(1, 4));
    made.query(
        "drawn",
        () -> {
          for (int stages = random.nextInt(1, 4); stages > 0; stages--) {
            List<MadeTask> tasks = tasks(random.nextInt(12, 80), random.nextInt(150, 3000));
            tasks.forEach(
                task -> task.millis = Math.round(task.millis * random.nextDouble(0.7, 1.4)));
            made.stage(tasks);
          }
        });
    return made;
  }
}
