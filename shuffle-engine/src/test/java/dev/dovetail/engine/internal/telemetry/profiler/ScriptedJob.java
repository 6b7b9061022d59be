package dev.dovetail.engine.internal.telemetry.profiler;

import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.BEGAN_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.CREDIT_WAIT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_ARRIVED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_CALLED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.RECEIVED_BYTES;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.SENT_BYTES;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.telemetry.trace.CallTracer;
import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.stats.Statistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Feeds profilers the traces of a made-up job. Each rank's clock has another origin, and a rank
 * that ends a call late starts the next one late, as real ranks do.
 */
final class ScriptedJob {
  static final long MS = 1_000_000;

  /** One call. Arrays are by rank, or by sender and receiver; times are nanoseconds. */
  static final class Call {
    final long[] work;
    final long[] producing;

    /** Own work between the finish and the wait. */
    final long[] overlap;

    /** From the last arrival to the end of the call. */
    final long[] ending;

    final long[] stopped;
    final long[] gc;
    final long[] spill;
    final long[] backgroundSpill;
    final long[] consuming;
    final long[][] transit;
    final long[][] credit;
    final int[][] bytes;

    Call(int ranks) {
      work = new long[ranks];
      producing = new long[ranks];
      overlap = new long[ranks];
      ending = new long[ranks];
      stopped = new long[ranks];
      gc = new long[ranks];
      spill = new long[ranks];
      backgroundSpill = new long[ranks];
      consuming = new long[ranks];
      transit = new long[ranks][ranks];
      credit = new long[ranks][ranks];
      bytes = new int[ranks][ranks];
      Arrays.fill(work, MS);
      for (int rank = 0; rank < ranks; rank++) {
        Arrays.fill(transit[rank], MS);
        Arrays.fill(bytes[rank], 1 << 20);
      }
    }
  }

  final int ranks;
  final List<Profiler> profilers = new ArrayList<>();
  final List<Statistics> statistics = new ArrayList<>();
  private final long[] now;
  private final long[] gcTotal;
  private final long[] spillTotal;
  private final long[] stallTotal;
  private boolean traced;
  private long serial;
  int epoch;

  /** Returns a job whose reports can be replayed. */
  static ScriptedJob traced(int ranks) {
    ScriptedJob job = new ScriptedJob(ranks);
    job.traced = true;
    job.profilers.forEach(profiler -> profiler.tracer().setEnabled(true));
    return job.repeat("start", 1, call -> {});
  }

  /** Its reports have totals but no trace, as those of format 1. */
  ScriptedJob(int ranks) {
    this.ranks = ranks;
    now = new long[ranks];
    gcTotal = new long[ranks];
    spillTotal = new long[ranks];
    stallTotal = new long[ranks];
    for (int r = 0; r < ranks; r++) {
      int rank = r;
      statistics.add(Statistics.create());
      Profiler profiler =
          new Profiler(
              statistics.get(rank),
              rank,
              ranks,
              () -> read(rank, now[rank]),
              () -> spillTotal[rank],
              () -> new MemoryUsage(1 << 30, 1 << 20, 0, 1 << 21, 0, 0));
      profiler.tracer().setEnabled(false);
      profiler.watch(() -> gcTotal[rank]);
      profiler.watchStalls(() -> stallTotal[rank]);
      for (int peer = 0; peer < ranks; peer++) {
        profiler.clockOffset(peer, read(peer, 0) - read(rank, 0), peer == rank ? 0 : 20_000);
      }
      profiler.tick(read(rank, 0));
      profilers.add(profiler);
    }
  }

  private static long read(int rank, long instant) {
    return instant + (rank - 1L) * 3_600_000 * MS;
  }

  ScriptedJob repeat(int calls, Consumer<Call> script) {
    return repeat("step", calls, script);
  }

  ScriptedJob repeat(String name, int calls, Consumer<Call> script) {
    for (int i = 0; i < calls; i++) {
      Call call = new Call(ranks);
      script.accept(call);
      run(name, call);
    }
    return this;
  }

  private void run(String name, Call call) {
    long[] began = new long[ranks];
    long[] ready = new long[ranks];
    long[] pausedFrom = now.clone();
    for (int r = 0; r < ranks; r++) {
      began[r] =
          now[r] + call.work[r] + call.gc[r] + call.spill[r] + call.consuming[r] + call.stopped[r];
      ready[r] = began[r] + call.producing[r];
      gcTotal[r] += call.gc[r];
      spillTotal[r] += call.spill[r] + call.backgroundSpill[r];
      stallTotal[r] += call.spill[r];
    }
    for (int r = 0; r < ranks; r++) {
      Profiler profiler = profilers.get(r);
      CallTracer tracer = profiler.tracer();
      if (traced && call.gc[r] > 0) {
        profiler.paused("collector", read(r, now[r]), call.gc[r]);
      }
      if (call.stopped[r] > 0) {
        profiler.stopped(false, read(r, now[r] + call.gc[r]), call.stopped[r]);
      }
      tracer.stalled(call.spill[r]);
      tracer.consumed(serial - 1, call.consuming[r], read(r, began[r]), false);
      now[r] = began[r];
      tracer.opened(serial, read(r, began[r]), null);
      Flight flight = open(r, name, OperationKind.SHUFFLE);
      tracer.finished(serial, read(r, ready[r]), null);
      OperationTrace trace = flight.trace();
      profiler.consumed(call.consuming[r]);
      long end = ready[r];
      long owned = 0;
      for (int p = 0; p < ranks; p++) {
        long arrived =
            Math.max(ready[p], traced ? 0 : began[r]) + call.transit[p][r] + call.credit[p][r];
        if (traced && arrived > pausedFrom[r]) {
          arrived = Math.max(arrived, pausedFrom[r] + call.gc[r] + call.stopped[r]);
        }
        trace.set(p, BEGAN_AT, read(r, began[p]));
        trace.set(p, FINISH_CALLED_AT, read(r, ready[p]));
        trace.set(p, FINISH_ARRIVED_AT, read(r, p == r ? ready[r] : arrived));
        trace.set(p, SENT_BYTES, call.bytes[r][p]);
        trace.set(p, RECEIVED_BYTES, call.bytes[p][r]);
        owned += call.bytes[p][r];
        if (p != r) {
          trace.set(p, CREDIT_WAIT, call.credit[r][p] + Math.max(0, began[p] - began[r]));
          end = Math.max(end, Math.max(arrived, ready[r] + call.credit[r][p]));
        }
        if (call.bytes[r][p] > 0) {
          profiler.sent(flight, p, call.bytes[r][p]);
        }
      }
      profiler.partition(flight, r, owned);
      end += call.ending[r];
      now[r] = ready[r] + call.overlap[r];
      tracer.waitBegan();
      now[r] = Math.max(now[r], end);
      trace.end(read(r, end), null);
      profiler.ended(flight);
      tracer.waitEnded(serial, null);
      profiler.tick(read(r, end));
      profiler.countBlame(false);
    }
    serial++;
  }

  /** Each rank works for so long after its last call. */
  ScriptedJob work(long... nanos) {
    Arrays.setAll(now, rank -> now[rank] + nanos[rank]);
    return this;
  }

  /** Opens an operation on one rank and leaves it running. */
  Flight open(int rank, String name, OperationKind kind) {
    OperationTrace trace = new OperationTrace(name, kind, epoch, ranks);
    profilers.get(rank).recordCallSite(name);
    trace.set(rank, BEGAN_AT, read(rank, now[rank]));
    return profilers.get(rank).opened(trace, serial);
  }

  void clear() {
    statistics.forEach(Statistics::clear);
  }

  RankReport report(int rank) {
    return RankReport.fromBytes(
        RankCodec.encode(profilers.get(rank).report(epoch, 1, null, List.of())));
  }

  RunReport report() {
    return RunReport.of(IntStream.range(0, ranks).mapToObj(this::report).toList());
  }

  /** Returns the findings as "kind rank". */
  List<String> verdict() {
    return report().findings().stream().map(f -> f.kind().label() + " " + f.rank()).toList();
  }
}
