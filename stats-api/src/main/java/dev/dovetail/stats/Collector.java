package dev.dovetail.stats;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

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
    for (Registry.Family family : registry.families()) {
      if (family.metric.kind() == Kind.GAUGE) {
        for (Series series : family.series.values()) {
          GaugeSeries.Source source = ((GaugeSeries) series).sourceToPoll(enabled);
          if (source != null && source.builtIn) {
            source.poll();
          } else if (source != null) {
            users.add(source);
          }
        }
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
        Snapshot.Statistic statistic =
            metric.kind() == Kind.GAUGE
                ? read(family, series -> ((GaugeSeries) series).read(enabled))
                : read(family, series -> ((Recorder) series).collect(view, accumulator, scratch));
        statistics.put(metric.name(), statistic);
      }
      SortedMap<String, MemoryRecord> records = scopes.collect(view);
      if (view == View.WINDOW_AND_CLEAR) {
        windowNumber.incrementAndGet();
      }
      return new Snapshot(statistics, records, new TreeMap<>(entries));
    }
  }

  void freezeGauges() {
    for (Registry.Family family : registry.families()) {
      if (family.metric.kind() == Kind.GAUGE) {
        family.series.values().forEach(series -> ((GaugeSeries) series).freeze());
      }
    }
  }

  private static Snapshot.Statistic read(Registry.Family family, Function<Series, Summary> reader) {
    Map<Labels, Summary> summaries = new LinkedHashMap<>(2);
    family.series.forEach((labels, series) -> summaries.put(labels, reader.apply(series)));
    return new Snapshot.Statistic(family.metric, summaries);
  }
}
