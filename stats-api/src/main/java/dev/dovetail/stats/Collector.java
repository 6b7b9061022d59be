package dev.dovetail.stats;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** The reader's side of a {@link Statistics}. Any thread may call it; a lock serializes them. */
final class Collector {
  enum View {
    WINDOW,
    WINDOW_AND_CLEAR,
    LIFETIME
  }

  private final Registry registry;
  private final MemoryScopes scopes;
  private final Accumulator plain = new Accumulator(false);
  private final Accumulator withHistogram = new Accumulator(true);
  private final long[] scratch = new long[ThreadRing.MAX_CAPACITY];
  private final AtomicLong windowNumber = new AtomicLong();

  Collector(Registry registry, MemoryScopes scopes) {
    this.registry = registry;
    this.scopes = scopes;
  }

  long windowNumber() {
    return windowNumber.get();
  }

  /**
   * Asks the built-in gauges' suppliers, which are quick, and returns the users'. No lock is held,
   * so a slow supplier holds up no other reader.
   */
  List<GaugeSeries.Source> pollBuiltInGauges() {
    List<GaugeSeries.Source> users = new ArrayList<>();
    boolean enabled = registry.isEnabled();
    for (GaugeSeries gauge : registry.gauges()) {
      GaugeSeries.Source source = gauge.sourceToPoll(enabled);
      if (source != null && source.builtIn) {
        source.poll();
      } else if (source != null) {
        users.add(source);
      }
    }
    return users;
  }

  /** Gauges show the values that were last set or polled. */
  Snapshot collect(View view, Map<String, ReportEntry> entries) {
    boolean enabled = registry.isEnabled();

    Map<String, Snapshot.Statistic> statistics = new LinkedHashMap<>();
    synchronized (this) {
      for (Registry.Family family : registry.families()) {
        Metric metric = family.metric;
        Accumulator accumulator = metric.kind() == Kind.DISTRIBUTION ? withHistogram : plain;
        Map<Labels, Summary> summaries = new LinkedHashMap<>(2);
        for (Map.Entry<Labels, Series> series : family.series.entrySet()) {
          summaries.put(
              series.getKey(),
              series.getValue() instanceof Recorder recorder
                  ? recorder.collect(view, accumulator, scratch)
                  : ((GaugeSeries) series.getValue()).read(enabled));
        }
        statistics.put(metric.name(), new Snapshot.Statistic(metric, summaries));
      }
      SortedMap<String, MemoryRecord> records = scopes.collect(view);
      if (view == View.WINDOW_AND_CLEAR) {
        windowNumber.incrementAndGet();
      }
      return new Snapshot(statistics, records, new TreeMap<>(entries));
    }
  }
}
