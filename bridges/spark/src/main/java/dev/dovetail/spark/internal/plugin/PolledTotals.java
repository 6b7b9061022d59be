package dev.dovetail.spark.internal.plugin;

import dev.dovetail.profile.internal.trace.LinkFigures;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Gives all gauges of one metrics poll their values from the same snapshots.
 *
 * <p>Spark's sinks read gauges one by one, and do not say when a poll starts. So a thread starts a
 * new poll when it reads a gauge again, or when its last poll is a second old.
 */
final class PolledTotals {
  static final long MAX_AGE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Poll(Map<Metric, Long> unread, long takenNanos) {}

  private final List<Metric> metrics;
  private final Supplier<List<Snapshot>> snapshots;
  private final LongSupplier nanoClock;

  @SuppressWarnings("ThreadLocalUsage") // Each executor has its own, and a sink may read several.
  private final ThreadLocal<Poll> current = new ThreadLocal<>();

  PolledTotals(List<Metric> metrics, Supplier<List<Snapshot>> snapshots, LongSupplier nanoClock) {
    this.metrics = metrics;
    this.snapshots = snapshots;
    this.nanoClock = nanoClock;
  }

  /** Returns a statistic's sum over all snapshots. */
  long read(Metric metric) {
    Poll poll = current.get();
    if (poll == null
        || !poll.unread.containsKey(metric)
        || nanoClock.getAsLong() - poll.takenNanos >= MAX_AGE_NANOS) {
      poll = new Poll(totals(), nanoClock.getAsLong());
      current.set(poll);
    }
    return Objects.requireNonNull(poll.unread.remove(metric));
  }

  private Map<Metric, Long> totals() {
    List<Snapshot> all = snapshots.get();
    Map<Metric, Long> totals = new HashMap<>();
    for (Metric metric : metrics) {
      totals.put(metric, all.stream().mapToLong(each -> LinkFigures.sum(each, metric)).sum());
    }
    return totals;
  }
}
