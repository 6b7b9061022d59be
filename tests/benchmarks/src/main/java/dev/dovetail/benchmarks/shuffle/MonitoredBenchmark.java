package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.MonitorProcess;
import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Reduction;
import dev.dovetail.testing.Ports;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * What being monitored costs a shuffle, with the launcher's monitor on the same cores. The ranks
 * report once a second, at the same moment. Each time, the shuffles of the next 300 ms are compared
 * with as many just before. Arguments: {@code [SECONDS]}.
 */
public final class MonitoredBenchmark {
  private static final int CALLS_A_BATCH = 10;
  private static final long WINDOW_NANOS = 300_000_000;
  private static final int WARM_SECONDS = 30;

  private record Batch(long nanos, boolean withUpdate) {}

  private MonitoredBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (!Programs.isRank()) {
      Programs.ranks(
          List.of("-n", "2", "--monitor-port", "" + Ports.free()),
          Traffic.JVM,
          MonitoredBenchmark.class,
          arguments.length > 0 ? arguments[0] : "120");
      return;
    }
    ProcessHandle monitor = ProcessHandle.current().parent().orElseThrow();
    try (Engine engine = Traffic.join(Options.builder())) {
      for (boolean read : new boolean[] {false, true}) {
        Thread reader =
            read && engine.rank() == 0
                ? MonitorProcess.watch(engine.options().monitor().orElseThrow())
                : null;
        run(engine, WARM_SECONDS);
        Duration before = monitor.info().totalCpuDuration().orElseThrow();
        long own = senderCpuNanos(engine).getAsLong();
        int seconds = Integer.parseInt(arguments[0]);
        List<Batch> batches = run(engine, seconds);
        Traffic.say(
            engine,
            String.format(
                Locale.ROOT,
                "page %s: %s; CPU ms a second: a rank's sender %.1f, the monitor %.1f",
                read ? "open" : "closed",
                slowdown(batches),
                (senderCpuNanos(engine).getAsLong() - own) / 1e6 / seconds,
                monitor.info().totalCpuDuration().orElseThrow().minus(before).toNanos()
                    / 1e6
                    / seconds));
        Optional.ofNullable(reader).ifPresent(Thread::interrupt);
      }
    }
  }

  private static LongSupplier senderCpuNanos(Engine engine) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long id =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().equals("dovetail-monitor-" + engine.rank()))
            .findAny()
            .orElseThrow()
            .getId();
    return () -> threads.getThreadCpuTime(id);
  }

  private static List<Batch> run(Engine engine, int seconds) throws InterruptedException {
    LongSupplier senderCpu = senderCpuNanos(engine);
    List<Batch> batches = new ArrayList<>();
    long end = System.nanoTime() + seconds * 1_000_000_000L;
    for (long more = 1, cpu = senderCpu.getAsLong(); more > 0; ) {
      long began = System.nanoTime();
      Traffic.shuffles(engine, CALLS_A_BATCH, 2, 16, 64 << 10);
      more = engine.context().allReduce("more", new long[] {end - began}, Reduction.MIN).await()[0];
      long cpuBefore = cpu;
      cpu = senderCpu.getAsLong();
      batches.add(new Batch(System.nanoTime() - began, cpu != cpuBefore));
    }
    return batches;
  }

  /** The mean, since only some updates carry a report. */
  private static String slowdown(List<Batch> batches) {
    List<Double> lost = new ArrayList<>();
    for (int at = 0; at < batches.size(); at++) {
      if (batches.get(at).withUpdate) {
        int first = Math.max(0, at - 2); // the other rank may be a little ahead
        int count = 0;
        long with = 0;
        for (; with < WINDOW_NANOS && first + count < batches.size(); count++) {
          with += batches.get(first + count).nanos;
        }
        if (first >= count && with >= WINDOW_NANOS) {
          lost.add(
              (with - batches.subList(first - count, first).stream().mapToLong(Batch::nanos).sum())
                  / 1e7);
        }
        at = first + count;
      }
    }
    double mean = lost.stream().mapToDouble(percent -> percent).average().orElseThrow();
    double squares =
        lost.stream().mapToDouble(percent -> (percent - mean) * (percent - mean)).sum();
    return String.format(
        Locale.ROOT,
        "%+.2f%% (95%% confidence: +-%.2f, %d updates)",
        mean,
        1.96 * Math.sqrt(squares) / lost.size(),
        lost.size());
  }
}
