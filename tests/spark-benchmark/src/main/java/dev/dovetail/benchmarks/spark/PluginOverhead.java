package dev.dovetail.benchmarks.spark;

import dev.dovetail.benchmarks.measure.Samples;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListenerInterface;

/** What the plugin costs a join of 140 short tasks, with its listener on and off by turns. */
public final class PluginOverhead {
  private static final int WARM_UP_RUNS = 30;

  private PluginOverhead() {}

  /** Takes the number of pairs (default 100). */
  public static void main(String[] args) throws Exception {
    int pairs = args.length > 0 ? Integer.parseInt(args[0]) : 100;
    SqlJob job =
        new SqlJob(
            "join",
            "SELECT sum(crc32(sha2(string(a.id), 256))) FROM range(0, 1000000, 1, 40) a JOIN (SELECT id * 2 k FROM range(0, 500000, 1, 40)) b ON a.id = k",
            Map.of(
                "spark.sql.shuffle.partitions",
                "60",
                "spark.sql.adaptive.coalescePartitions.enabled",
                "false"));
    try (PinnedCluster cluster = new PinnedCluster()) {
      for (String phase : List.of("first", "next")) {
        long before = pluginCpuNanos();
        double seconds =
            IntStream.range(0, WARM_UP_RUNS).mapToDouble(run -> cluster.time(job)).sum();
        double cpu = (pluginCpuNanos() - before) / 1e9;
        System.out.printf(
            Locale.ROOT,
            "The %s %d queries: %.2f s each; the plugin's threads use %.1f ms of CPU for each, %.2f%% of one core%n",
            phase,
            WARM_UP_RUNS,
            seconds / WARM_UP_RUNS,
            1e3 * cpu / WARM_UP_RUNS,
            100 * cpu / seconds);
      }
      LiveListenerBus bus = cluster.spark.sparkContext().listenerBus();
      SparkListenerInterface listener =
          bus.listeners().stream()
              .filter(each -> each.getClass().getName().startsWith("dev.dovetail."))
              .findAny()
              .orElseThrow();
      bus.waitUntilEmpty();
      bus.removeListener(listener);
      Samples with = new Samples();
      Samples without = new Samples();
      for (int run = 0; run < 2 * pairs; run++) {
        // On, off, off, on: neither is always first.
        boolean on = (run + 1) % 4 < 2;
        if (on) {
          bus.addToQueue(listener, "dovetail");
        }
        (on ? with : without).add(cluster.time(job));
        bus.waitUntilEmpty();
        bus.removeListener(listener);
      }
      System.out.println("The query's time with the plugin: " + with.over(without).asOverhead());
    }
  }

  private static long pluginCpuNanos() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.dumpAllThreads(false, false, 0))
        .filter(thread -> thread.getThreadName().contains("dovetail"))
        .mapToLong(thread -> threads.getThreadCpuTime(thread.getThreadId()))
        .sum();
  }
}
