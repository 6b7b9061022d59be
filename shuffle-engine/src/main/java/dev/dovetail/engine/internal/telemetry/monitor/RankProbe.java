package dev.dovetail.engine.internal.telemetry.monitor;

import com.sun.management.OperatingSystemMXBean;
import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.internal.event.Stall;
import dev.dovetail.engine.internal.telemetry.Telemetry;
import dev.dovetail.engine.internal.telemetry.profiler.LatestOperation;
import dev.dovetail.engine.internal.telemetry.profiler.Profiler;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.live.LiveReports;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.StatisticsIds;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a rank's state into updates. Any thread but the loop may call it. */
public final class RankProbe {
  /** What it asks of the engine. */
  public interface Source {
    long run();

    Statistics.Reader statistics();

    MemoryUsage memory();

    long memoryWaitNanos();

    boolean isClosed();

    Duration peerTimeout();

    @Nullable Failure failure();

    RankData report();
  }

  private static final long LOOP_HELD_NANOS = 2_000_000_000;

  private final String job;
  private final int rank;
  private final int ranks;
  private final String host;
  private final Source source;
  private final Telemetry telemetry;
  private final Profiler profiler;
  private long sequence;
  private boolean closed;
  private boolean failureReported;
  private long cpuNanos = -1;
  private long cpuReadAt;
  private double cores = -1;

  public RankProbe(
      String job,
      int rank,
      int ranks,
      String host,
      Source source,
      Telemetry telemetry,
      Profiler profiler) {
    this.job = job;
    this.rank = rank;
    this.ranks = ranks;
    this.host = host;
    this.source = source;
    this.telemetry = telemetry;
    this.profiler = profiler;
  }

  /** The first update after a failure, and each after closing, has a report, asked for or not. */
  synchronized RankUpdate update(int extras, boolean isLast) {
    closed |= isLast;
    Snapshot lifetime = LiveReports.limit(source.statistics().lifetime(), ranks);
    Failure failure = source.failure();

    if (failure == null && closed && !source.isClosed()) {
      failure =
          Failure.of(
              Failure.Kind.PEER_LOST,
              rank,
              "rank " + rank + " (" + host + ") exited without closing its engine");
    }
    boolean withReport =
        closed || (extras & RankUpdate.SEND_REPORT) != 0 || (failure != null && !failureReported);
    failureReported = failure != null;
    long now = System.nanoTime();
    long loopHeldNanos = profiler.sinceTickNanos();
    // A closing engine stops its loop first, and then waits for listeners and files.
    boolean loopHeld = loopHeldNanos > LOOP_HELD_NANOS && !source.isClosed();
    return new RankUpdate(
        job,
        source.run(),
        rank,
        ranks,
        ++sequence,
        closed,
        usage(now),
        StatisticsIds.of(profiler.statistics()),
        source.peerTimeout().toNanos(),
        failure == null ? null : Profiler.toData(failure),
        closed || loopHeld ? null : longestWait(),
        loopHeld
            ? "stuck in its progress loop for " + Wording.nanos((double) loopHeldNanos)
            : activity(),
        telemetry.queryStates(),
        (extras & RankUpdate.SEND_STACKS) != 0 ? ThreadStacks.take() : List.of(),
        lifetime.toBytes(),
        withReport ? RankUpdate.Report.of(source.report(), now, closed) : null);
  }

  private String activity() {
    LatestOperation latest = profiler.latestOperation();
    if (latest == null) {
      return "before its first operation";
    }
    String title = latest.kind().label() + " \"" + latest.name() + "\"";
    String time = Wording.nanos((double) latest.nanos());
    return latest.ended()
        ? "between operations, " + time + " after " + title
        : "in " + title + " for " + time;
  }

  /** A wait for a peer comes first, since chunks that the peer does not take fill the memory. */
  private RankUpdate.@Nullable Wait longestWait() {
    Stall stall = telemetry.stall();
    if (stall != null) {
      return new RankUpdate.Wait(stall.title(), stall.awaited(), stall.stillNanos());
    }
    long nanos = source.memoryWaitNanos();
    return nanos < RankUpdate.INTERVAL.toNanos()
        ? null
        : new RankUpdate.Wait("an allocation", rank, nanos);
  }

  private RankUpdate.Usage usage(long now) {
    if (cpuNanos < 0 || now - cpuReadAt > RankUpdate.INTERVAL.toNanos() / 2) {
      long before = cpuNanos;
      cpuNanos =
          ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
              .getProcessCpuTime();
      cores = before < 0 ? -1 : (double) (cpuNanos - before) / (double) (now - cpuReadAt);
      cpuReadAt = now;
    }
    Runtime jvm = Runtime.getRuntime();
    MemoryUsage memory = source.memory();
    return new RankUpdate.Usage(
        host,
        ProcessHandle.current().pid(),
        cores,
        jvm.totalMemory() - jvm.freeMemory(),
        jvm.maxMemory(),
        memory.usedBytes() + memory.reservedBytes(),
        memory.limitBytes());
  }
}
