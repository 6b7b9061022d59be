package dev.dovetail.profile.page;

import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.BEGAN_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_ARRIVED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_CALLED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.RECEIVED_BYTES;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.SENT_BYTES;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.telemetry.profiler.Flight;
import dev.dovetail.engine.internal.telemetry.profiler.Profiler;
import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/**
 * A job of any size, in which rank 1 begins each call 200 ms late and every rank's clock is an hour
 * ahead of the one before.
 */
final class MadeUpRun {
  private static final long MS = 1_000_000;
  private static final long HOUR = 3_600_000 * MS;
  private static final long PERIOD = 400 * MS;

  private MadeUpRun() {}

  static RunReport of(int ranks, int calls, String name) {
    return of(ranks, calls, name, (statistics, rank) -> {});
  }

  /** The same job, in which each rank also records what {@code more} does. */
  static RunReport of(int ranks, int calls, String name, ObjIntConsumer<Statistics> more) {
    return RunReport.of(
        IntStream.range(0, ranks).mapToObj(r -> rank(r, ranks, calls, name, more, -1)).toList());
  }

  /** The same job, in which rank 0 is stopped for 100 ms of each wait. */
  static RunReport withFrozenRank(int ranks, int calls) {
    return RunReport.of(
        IntStream.range(0, ranks)
            .mapToObj(r -> rank(r, ranks, calls, "step", (s, i) -> {}, 0))
            .toList());
  }

  /** Returns the payload of one call. */
  static int bytes(int from, int to) {
    return (from + to) % 7 == 6 ? 0 : 1000 * (1 + (3 * from + 5 * to) % 11);
  }

  private static RankReport rank(
      int rank, int ranks, int calls, String name, ObjIntConsumer<Statistics> more, int frozen) {
    Statistics statistics = Statistics.create();
    statistics.distribution("rows", Unit.COUNT).record(rank + 1);
    more.accept(statistics, rank);
    long[] used = {0};
    long zero = rank * HOUR;
    long[] now = {zero};
    Profiler profiler =
        new Profiler(
            statistics,
            rank,
            ranks,
            () -> now[0],
            () -> 0,
            () -> new MemoryUsage(1 << 20, used[0], 0, used[0], 0, 0));
    for (int peer = 0; peer < ranks; peer++) {
      profiler.clockOffset(peer, (peer - rank) * HOUR, 10_000);
    }
    profiler.tick(zero);
    for (int call = 0; call < calls; call++) {
      long start = zero + call * PERIOD;
      OperationTrace trace = new OperationTrace(name, OperationKind.SHUFFLE, 0, ranks);
      for (int peer = 0; peer < ranks; peer++) {
        long began = start + (peer == 1 ? 250 : 50) * MS;
        trace.set(peer, BEGAN_AT, began);
        trace.set(peer, FINISH_CALLED_AT, began + 140 * MS);
        trace.set(peer, FINISH_ARRIVED_AT, began + 150 * MS);
        trace.set(peer, SENT_BYTES, bytes(rank, peer));
        trace.set(peer, RECEIVED_BYTES, bytes(peer, rank));
      }
      profiler.recordCallSite(name);
      profiler.tracer().opened(call, trace.get(rank, BEGAN_AT), null);
      Flight flight = profiler.opened(trace, call);
      now[0] = trace.get(rank, FINISH_CALLED_AT);
      profiler.tracer().finished(call, now[0], null);
      profiler.tracer().waitBegan();
      if (rank == frozen) {
        profiler.stopped(false, start + 200 * MS, 100 * MS);
      }
      for (int peer = 0; peer < ranks; peer++) {
        profiler.sent(flight, peer, bytes(rank, peer));
        used[0] = (long) peer * bytes(0, rank);
        profiler.tick(trace.get(rank, BEGAN_AT) + peer * 140L * MS / ranks);
      }
      profiler.partition(flight, rank, used[0]);
      trace.end(start + PERIOD, null);
      now[0] = start + PERIOD;
      profiler.ended(flight);
      profiler.tracer().waitEnded(call, null);
    }
    return RankReport.fromBytes(RankCodec.encode(profiler.report(0, 1, null, List.of())));
  }
}
