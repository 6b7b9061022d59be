package dev.dovetail.spark.internal.plugin;

import com.codahale.metrics.Gauge;
import dev.dovetail.spark.internal.compat.MetricsSources;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.metrics.source.Source;
import org.jspecify.annotations.Nullable;

/**
 * An executor's statistics: one {@link Statistics} for each rank that it has hosted at once. A rank
 * borrows any that is free, since its number means nothing beyond its job.
 *
 * <p>It is also the gauge of running ranks. Tasks find it under that name among Spark's metrics, so
 * no static field ties it to one application.
 */
public final class ExecutorRanks implements ExecutorPlugin, Gauge<Long> {
  public static final String PLUGIN = "dev.dovetail.spark.DovetailPlugin";

  private static final String RUNNING = "ranks-running";
  private static final List<Metric> EXPORTED =
      List.of(
          Catalogue.SHUFFLE_PAYLOAD_SEND,
          Catalogue.SHUFFLE_PAYLOAD_RECV,
          Catalogue.SHUFFLE_PAYLOAD_LOCAL,
          Catalogue.WIRE_SEND,
          Catalogue.WIRE_RECV,
          Catalogue.COPY_HOST_TO_DISK,
          Catalogue.COPY_DISK_TO_HOST,
          Catalogue.WAIT,
          Catalogue.INSERT_BLOCKED,
          Catalogue.MEMORY_WAIT,
          Catalogue.EVENT_LOOP_TOTAL,
          Catalogue.OPERATIONS,
          Catalogue.PEERS_LOST,
          Catalogue.MEMORY_USED,
          Catalogue.MEMORY_RESERVED,
          Catalogue.MEMORY_POOLED,
          Catalogue.SPILL_DISK_USED);

  private final List<Statistics> all = new CopyOnWriteArrayList<>();
  private final Deque<Statistics> free = new ArrayDeque<>();
  private final PolledTotals totals;
  private volatile @Nullable PluginContext plugin;

  public ExecutorRanks() {
    this(statistics -> statistics.withGaugeTimeout(Duration.ZERO).lifetime(), System::nanoTime);
  }

  ExecutorRanks(Function<Statistics, Snapshot> snapshot, LongSupplier nanoClock) {
    totals = new PolledTotals(EXPORTED, () -> all.stream().map(snapshot).toList(), nanoClock);
  }

  /** Returns the instance of the executor that runs a task. */
  public static ExecutorRanks of(TaskContext task) {
    for (Source source : MetricsSources.named(task, "plugin." + PLUGIN)) {
      if (source.metricRegistry().getMetrics().get(RUNNING) instanceof ExecutorRanks ranks) {
        return ranks;
      }
    }
    throw new IllegalStateException(
        "this executor has not loaded %s from the task's jars: name it in spark.plugins, and pass them with --jars"
            .formatted(PLUGIN));
  }

  /** Registers every metric, because Spark overlooks those that come later. */
  @Override
  public void init(PluginContext context, Map<String, String> extraConf) {
    plugin = context;
    context.metricRegistry().register(RUNNING, this);
    for (Metric metric : EXPORTED) {
      Gauge<Long> total = () -> totals.read(metric);
      context.metricRegistry().register(metric.name(), total);
    }
  }

  @Override
  public synchronized Long getValue() {
    return (long) all.size() - free.size();
  }

  /** Lends statistics with a new window, until {@link #release}. */
  public synchronized Statistics borrow() {
    Statistics statistics = free.poll();
    if (statistics == null) {
      statistics = Statistics.create();
      all.add(statistics);
    }
    // One job's choice to disable them must not reach the next.
    statistics.enable();
    statistics.clear();
    return statistics;
  }

  public synchronized void release(Statistics statistics) {
    free.push(statistics);
  }

  /** Sends a message to the driver's {@link DriverRendezvous}, and returns its answer. */
  public Object askDriver(Object message) throws Exception {
    return Objects.requireNonNull(plugin).ask(message);
  }
}
