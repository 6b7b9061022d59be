package dev.dovetail.engine.internal.telemetry.profiler;

import static dev.dovetail.engine.internal.telemetry.profiler.ScriptedJob.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.OperationProfile;
import dev.dovetail.profile.OperationProfile.Partition;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.Activity.Track;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.view.ReportData;
import dev.dovetail.stats.Statistics;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProfilerTest {
  private static void uneven(ScriptedJob.Call call) {
    Arrays.setAll(call.bytes, from -> new int[] {0, 4, 8, 12});
  }

  @Test
  void anOperationHasItsTrafficSizesPatternsAndPartitions() {
    ScriptedJob job =
        new ScriptedJob(4).repeat("a", 10, ProfilerTest::uneven).repeat("b", 1, c -> {});

    OperationProfile a = job.report().operation("a").orElseThrow();

    assertThat(a.calls()).isEqualTo(10);
    assertThat(Arrays.asList(a.trafficBytes())).containsOnly(new long[] {0, 40, 80, 120});
    assertThat(a.chunkSizes()).containsExactly(entry(4L, 40L), entry(8L, 40L), entry(16L, 40L));
    assertThat(a.sparsity()).isEqualTo(0.25);
    assertThat(a.patterns())
        .containsExactly(
            "3 ranks sent to 2 others in 10 calls",
            "1 rank sent to 3 others in 10 calls",
            "3 ranks received from 3 others in 10 calls",
            "1 rank received from 0 others in 10 calls");
    assertThat(a.largestPartitions())
        .containsExactly(new Partition(3, 3, 48), new Partition(2, 2, 32), new Partition(1, 1, 16));
    assertThat(job.report().trafficBytes()[0][3]).isEqualTo(120 + (1 << 20));
  }

  @Test
  void theLargestPartitionsAreTheTrueOnesInAnyOrder() {
    SplittableRandom random = new SplittableRandom(1);
    OperationAggregate aggregate = new OperationAggregate("f", "shuffle", "", 1);
    long[] most = new long[100];
    for (int i = 0; i < 5000; i++) {
      int partition = random.nextInt(most.length);
      long bytes = random.nextLong(1L << 40);
      most[partition] = Math.max(most[partition], bytes);
      aggregate.partition(partition, bytes);
    }

    long[] largest = Arrays.stream(most).sorted().skip(most.length - 8).toArray();
    assertThat(aggregate.largestBytes()).containsExactlyInAnyOrder(largest);
    assertThat(Arrays.stream(aggregate.largestIds()).map(id -> most[(int) id]).toArray())
        .containsExactly(aggregate.largestBytes());
  }

  @Test
  void aMissingRanksRowComesFromItsReceivers() {
    ScriptedJob job = new ScriptedJob(4).repeat(2, ProfilerTest::uneven);

    RunReport run = RunReport.of(List.of(job.report(3), job.report(0), job.report(2)));

    assertThat(run.missingRanks()).containsExactly(1);
    assertThat(run.trafficBytes()[1]).containsExactly(0, 0, 16, 24);
  }

  @Test
  void aReportAfterAClearIsEmptyEvenBeforeTheLoopHasRun() {
    ScriptedJob job = new ScriptedJob(2).repeat(5, call -> {});
    job.clear();

    RunReport run = job.report();

    assertThat(run.trafficBytes()).isDeepEqualTo(new long[2][2]);
    assertThat(run.operations()).isEmpty();
    assertThat(run.earlierOperations()).extracting(OperationProfile::calls).containsExactly(5L);
  }

  @Test
  void chunksOfAnOperationThatSpansAClearLandInOneWindowEach() {
    ScriptedJob job = new ScriptedJob(2);
    Profiler profiler = job.profilers.get(0);
    Flight flight = job.open(0, "long", OperationKind.SHUFFLE);
    OperationTrace trace = flight.trace();
    profiler.sent(flight, 1, 100);
    job.clear();
    profiler.sent(flight, 1, 7);
    profiler.messageSent(1, 3);
    trace.end(trace.get(0, OperationTrace.BEGAN_AT) + MS, null);
    profiler.ended(flight);

    RunReport run = job.report();

    assertThat(run.trafficBytes()[0][1]).isEqualTo(10);
    assertThat(run.operations().get(0).calls()).isEqualTo(1);
    assertThat(run.operations().get(0).chunkSizes()).containsExactly(entry(8L, 1L));
    assertThat(run.earlierOperations().get(0).chunkSizes()).containsExactly(entry(128L, 1L));
  }

  @Test
  void manyCallsNamesAndWindowsStaySmallAndLoseNoCall() {
    ScriptedJob job = new ScriptedJob(2);
    for (int window = 0; window < 100; window++) {
      job.repeat("query " + window, 1, call -> {}).clear();
    }
    for (int i = 0; i < 20_000; i++) {
      job.repeat("step " + i, 1, call -> {});
    }

    RunReport run = job.report();

    assertThat(run.operations()).hasSize(ProfileWindow.MAX_AGGREGATES + 1);
    assertThat(run.operations().stream().mapToLong(OperationProfile::calls).sum())
        .isEqualTo(20_000);
    assertThat(run.earlierOperations())
        .hasSize(32)
        .last()
        .matches(o -> o.name().equals("query 99"));
    RankReport rank = run.ranks().get(0);
    assertThat(rank.toBytes()).hasSizeLessThan(256 << 10);
    assertThat(ReportData.of(rank).events()).hasSize(EventRing.CAPACITY);
    assertThat(ReportData.of(rank).droppedEvents())
        .isEqualTo(20_100 - EventRing.CAPACITY)
        .isEqualTo(rank.lifetime().get("trace-events-dropped").sum());
  }

  @Test
  void activityKeepsEveryNanosecondAsItsSlicesGrow() {
    SplittableRandom random = new SplittableRandom(2);
    Activity activity = new Activity(-500);
    long at = -500;
    long total = 0;
    for (int i = 0; i < 3000; i++) {
      long nanos = random.nextLong(1L << (i / 100 + 1));
      activity.add(Track.WAITING, at, at + nanos);
      activity.memory(at, i);
      total += nanos;
      at += 2 * nanos;
    }

    assertThat(
            IntStream.range(0, Activity.SLICES)
                .mapToLong(s -> activity.get(Track.WAITING, s))
                .sum())
        .isEqualTo(total);
    assertThat(
            IntStream.range(0, Activity.SLICES).mapToLong(s -> activity.get(Track.MEMORY, s)).max())
        .hasValue(3000);
  }

  @Test
  void withTheProfileOffTrafficAndFlightRecordsRemain() {
    ScriptedJob job = new ScriptedJob(2);
    job.profilers.forEach(profiler -> profiler.configure(false));

    RunReport run = job.repeat(3, call -> call.work[1] = 1000 * MS).report();

    assertThat(run.operations()).isEmpty();
    assertThat(run.verdict()).contains("the profile was off");
    assertThat(run.trafficBytes()[0][1]).isEqualTo(3 << 20);
    assertThat(run.ranks().get(0).flightRecords()).hasSize(3);
  }

  @Test
  void repeatedOperationsAllocateNothing() {
    Profiler profiler = new ScriptedJob(4).profilers.get(1);
    OperationTrace trace = new OperationTrace("step", OperationKind.SHUFFLE, 0, 4);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long allocated = 0;
    for (int call = 0; call < 20_000; call++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int peer = 0; peer < 4; peer++) {
        trace.set(peer, OperationTrace.BEGAN_AT, call * 10L * MS);
        trace.set(peer, OperationTrace.FINISH_CALLED_AT, (call * 10L + peer) * MS);
      }
      profiler.recordCallSite("step");
      Flight flight = profiler.opened(trace, call);
      profiler.sent(flight, 2, call);
      profiler.partition(flight, 1, call);
      trace.end((call * 10L + 5) * MS, null);
      profiler.ended(flight);
      profiler.consumed(10);
      allocated += call < 10_000 ? 0 : threads.getCurrentThreadAllocatedBytes() - before;
    }

    assertThat(allocated).as("bytes over 10,000 calls").isLessThan(10_000);
  }

  @Test
  void aRealCollectionIsRecordedAsAPause() {
    Statistics statistics = Statistics.create();
    MemoryUsage memory = new MemoryUsage(1, 0, 0, 0, 0, 0);
    try (Profiler profiler =
        new Profiler(statistics, 0, 1, System::nanoTime, () -> 0, () -> memory)) {
      profiler.watchProcess("host", 1);

      await()
          .until(
              () -> {
                System.gc();
                return statistics.lifetime().get("gc-pause").count() > 0;
              });

      assertThat(profiler.report(0, 1, null, List.of()).events())
          .anyMatch(e -> e.category().equals("gc"));
    }
  }
}
