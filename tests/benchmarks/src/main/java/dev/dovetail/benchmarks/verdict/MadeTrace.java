package dev.dovetail.benchmarks.verdict;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.trace.CallRow;
import dev.dovetail.profile.internal.trace.CallTotals;
import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.ProfileData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import dev.dovetail.profile.internal.trace.StretchRow;
import dev.dovetail.profile.internal.trace.WindowData;
import dev.dovetail.stats.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The reports of a stepping job of any size. Each step takes 2 ms and some noise, and rank 1's
 * takes 1 ms more. A sparse call waits for the two neighbours on a ring, any other for all ranks.
 */
final class MadeTrace {
  private static final long WORK_NANOS = 2_000_000;
  private static final long TRANSIT_NANOS = 100_000;
  private static final int CALLS_A_STRETCH = 32;
  private static final String NAME = "step";

  private final int ranks;
  private final boolean sparse;
  private final List<CallTrace> traces = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private final long[] now;

  private MadeTrace(int ranks, boolean sparse) {
    this.ranks = ranks;
    this.sparse = sparse;
    this.now = new long[ranks];
    for (int rank = 0; rank < ranks; rank++) {
      traces.add(CallTrace.empty(0, false, rank, rank, 1));
    }
  }

  static List<RankReport> reports(int ranks, int calls, boolean sparse) {
    return data(ranks, calls, sparse)
        .map(data -> RankReport.fromBytes(RankCodec.encode(data)))
        .toList();
  }

  static Stream<RankData> data(int ranks, int calls, boolean sparse) {
    MadeTrace job = new MadeTrace(ranks, sparse);
    IntStream.range(0, calls).forEach(call -> job.step(call, call == calls - 1));
    return IntStream.range(0, ranks).mapToObj(job::report);
  }

  private void step(int call, boolean isLast) {
    long[] finished = new long[ranks];
    Arrays.setAll(
        finished,
        rank -> now[rank] + WORK_NANOS + random.nextLong(100_000) + (rank == 1 ? 1_000_000 : 0));
    int latest =
        IntStream.range(0, ranks).reduce((a, b) -> finished[a] > finished[b] ? a : b).orElseThrow();
    for (int rank = 0; rank < ranks; rank++) {
      CallTrace trace = traces.get(rank);
      int left = (rank + ranks - 1) % ranks;
      int right = (rank + 1) % ranks;
      int last =
          !sparse && latest != rank ? latest : finished[left] > finished[right] ? left : right;
      long end = Math.max(finished[rank], finished[last] + TRANSIT_NANOS);
      addStep(rank, StepRow.OPEN, call, finished[rank] - 1000, 0);
      addStep(rank, StepRow.FINISH, call, finished[rank], 0);
      addStep(rank, StepRow.AWAIT, call, end, end - finished[rank]);
      Rows calls = trace.calls();
      int row = calls.add();
      trace.names().add(NAME);
      calls.set(row, CallRow.SERIAL, call);
      calls.set(row, CallRow.OCCURRENCE, call + 1);
      calls.set(row, CallRow.ENDED_AT, end);
      calls.set(row, CallRow.SENT, 1 << 16);
      calls.set(row, CallRow.RECEIVED, 1 << 16);
      calls.set(row, CallRow.USUAL_TRANSIT, TRANSIT_NANOS);
      calls.set(row, CallRow.LAST_PEER, last);
      calls.set(row, CallRow.LAST_TRANSIT, TRANSIT_NANOS);
      calls.set(row, CallRow.LAST_AT, finished[last] + TRANSIT_NANOS);
      calls.set(row, CallRow.SLOW_PEER, -1);
      calls.set(row, CallRow.SLOW_RECEIVER, -1);
      calls.set(row, CallRow.INPUTS, sparse ? 2 : -1);
      if (sparse) {
        trace.inputs().set(trace.inputs().add(), 0, left);
        trace.inputs().set(trace.inputs().add(), 0, right);
      }
      if (isLast || (call + 1) % CALLS_A_STRETCH == 0) {
        endStretch(trace, end);
      }
    }
  }

  private void addStep(int rank, int point, int call, long at, long waited) {
    Rows steps = traces.get(rank).steps();
    int row = steps.add();
    steps.set(row, StepRow.POINT, point);
    steps.set(row, StepRow.CALL, call);
    steps.set(row, StepRow.AT, at);
    steps.set(row, StepRow.SINCE, now[rank]);
    steps.set(row, StepRow.WAITED, waited);
    now[rank] = at;
  }

  private static void endStretch(CallTrace trace, long at) {
    Rows stretches = trace.stretches();
    int row = stretches.add();
    stretches.set(row, StretchRow.INDEX, row);
    stretches.set(row, StretchRow.START, row == 0 ? 0 : stretches.get(row - 1, StretchRow.END));
    stretches.set(row, StretchRow.END, at);
    stretches.set(row, StretchRow.STEPS_END, trace.steps().size());
    stretches.set(row, StretchRow.CALLS_END, trace.calls().size());
  }

  private RankData report(int rank) {
    CallTrace trace = traces.set(rank, CallTrace.empty(0, false, rank, rank, 1));
    OperationAggregate aggregate =
        new OperationAggregate(NAME, sparse ? "sparse" : "shuffle", "", ranks);
    aggregate.totals().set(CallTotals.Own.CALLS, trace.calls().size());
    long[] zeros = new long[ranks];
    ProfileData profile =
        new ProfileData(
            true,
            zeros,
            new WindowData(0, now[rank], List.of(aggregate)),
            List.of(),
            null,
            zeros,
            zeros);
    return new RankData(
        rank,
        ranks,
        0,
        1,
        new MemoryUsage(0, 0, 0, 0, 0, 0),
        Snapshot.empty(),
        Snapshot.empty(),
        null,
        now[rank] / 1e9,
        0,
        0,
        profile,
        List.of(),
        List.of(),
        0,
        trace,
        null,
        List.of());
  }
}
