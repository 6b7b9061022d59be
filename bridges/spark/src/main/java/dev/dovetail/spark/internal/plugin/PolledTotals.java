package dev.dovetail.spark.internal.plugin;

import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Summary;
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

  private record Poll(Map<String, Long> unread, long takenNanos) {}

  private final List<String> names;
  private final Supplier<List<Snapshot>> snapshots;
  private final LongSupplier nanoClock;

  @SuppressWarnings("ThreadLocalUsage") // Each executor has its own, and a sink may read several.
  private final ThreadLocal<Poll> current = new ThreadLocal<>();

  PolledTotals(List<String> names, Supplier<List<Snapshot>> snapshots, LongSupplier nanoClock) {
    this.names = names;
    this.snapshots = snapshots;
    this.nanoClock = nanoClock;
  }

  /** Returns a statistic's sum over all snapshots. */
  long read(String name) {
    Poll poll = current.get();
    if (poll == null
        || !poll.unread.containsKey(name)
        || nanoClock.getAsLong() - poll.takenNanos >= MAX_AGE_NANOS) {
      poll = new Poll(totals(), nanoClock.getAsLong());
      current.set(poll);
    }
    return Objects.requireNonNull(poll.unread.remove(name), name);
  }

  private Map<String, Long> totals() {
    List<Snapshot> all = snapshots.get();
    Map<String, Long> totals = new HashMap<>();
    for (String name : names) {
      totals.put(
          name, all.stream().mapToLong(each -> each.find(name).map(Summary::sum).orElse(0L)).sum());
    }
    return totals;
  }
}
