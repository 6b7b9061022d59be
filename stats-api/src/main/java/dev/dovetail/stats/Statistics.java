package dev.dovetail.stats;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * The live statistics of one rank. Any thread may call any method.
 *
 * <p>Register a statistic once and keep its handle. Registering again returns the same handle. It
 * throws {@link IllegalArgumentException} if the name has another kind or unit already, if it would
 * be exported under the name of another statistic, or if a label is called {@code rank}, {@code le}
 * or {@code overflow}; and {@link IllegalStateException} beyond 20,000 statistics of the user's
 * own.
 *
 * <ol>
 *   <li>There are two views. The window starts anew at each clear; lifetime values never fall.
 *   <li>Each value lands in exactly one window. A snapshot has every value whose recording finished
 *       before the snapshot began.
 *   <li>Within a statistic all figures agree. Different statistics are read one after another.
 *   <li>Recording never throws and never waits for a reader. A series allocates a bounded number of
 *       buffers as threads first use it, and nothing after that.
 * </ol>
 */
public final class Statistics {
  private final Registry registry;
  private final MemoryScopes scopes;
  private final Collector collector;
  private final Map<String, ReportEntry> entries = new ConcurrentHashMap<>();
  private final Reader onCallingThread =
      new Reader(sources -> sources.forEach(GaugeSeries.Source::poll));

  private Statistics(int seriesCap) {
    registry = new Registry(this, seriesCap);
    scopes = new MemoryScopes(registry);
    collector = new Collector(registry, scopes);
  }

  /** New, enabled statistics, with a cap of 10,000 label sets for each statistic. */
  public static Statistics create() {
    return new Statistics(Registry.DEFAULT_SERIES_CAP);
  }

  /**
   * New, enabled statistics.
   *
   * @param seriesCap the label sets that one statistic of the user's may have. Further ones share
   *     the series {@code overflow="true"}, so that totals stay exact, and count in {@code
   *     series-overflow}.
   */
  public static Statistics create(int seriesCap) {
    if (seriesCap < 1) {
      throw new IllegalArgumentException("the series cap must be at least 1, not " + seriesCap);
    }
    return new Statistics(seriesCap);
  }

  public void enable() {
    registry.setEnabled(true);
  }

  /** Freezes all values, those of gauges too. Snapshots still show them. */
  public void disable() {
    onCallingThread.disable();
  }

  public boolean isEnabled() {
    return registry.isEnabled();
  }

  public Counter counter(String name, Unit unit) {
    return ((Recorder) registry.series(name, Kind.COUNTER, unit)).counter;
  }

  public Counter counter(Metric metric) {
    return counter(metric, Labels.none());
  }

  public Counter counter(Metric metric, Labels labels) {
    return ((Recorder) series(metric, Kind.COUNTER, labels)).counter;
  }

  public Distribution distribution(String name, Unit unit) {
    return ((Recorder) registry.series(name, Kind.DISTRIBUTION, unit)).distribution;
  }

  public Distribution distribution(Metric metric) {
    return distribution(metric, Labels.none());
  }

  public Distribution distribution(Metric metric, Labels labels) {
    return ((Recorder) series(metric, Kind.DISTRIBUTION, labels)).distribution;
  }

  public Timer timer(String name) {
    return ((Recorder) registry.series(name, Kind.DISTRIBUTION, Unit.NANOSECONDS)).timer;
  }

  public Timer timer(Metric metric) {
    return timer(metric, Labels.none());
  }

  public Timer timer(Metric metric, Labels labels) {
    if (metric.unit() != Unit.NANOSECONDS) {
      throw wrongHandle(metric, "timer");
    }
    return ((Recorder) series(metric, Kind.DISTRIBUTION, labels)).timer;
  }

  public Gauge gauge(String name, Unit unit) {
    return ((GaugeSeries) registry.series(name, Kind.GAUGE, unit)).gauge;
  }

  public Gauge gauge(Metric metric) {
    return gauge(metric, Labels.none());
  }

  public Gauge gauge(Metric metric, Labels labels) {
    return ((GaugeSeries) series(metric, Kind.GAUGE, labels)).gauge;
  }

  /**
   * A gauge that is read for each snapshot, on any thread. It replaces an earlier supplier of the
   * same series. Whatever the supplier throws, the gauge keeps its last value. The engine and the
   * exporters read it {@linkplain #withGaugeTimeout with a timeout}, so it may also be slow or
   * block.
   *
   * @return closing it reads the supplier a last time, keeps that value and drops the supplier
   */
  public Registration gauge(Metric metric, Labels labels, LongSupplier supplier) {
    Objects.requireNonNull(supplier, "supplier");
    return ((GaugeSeries) series(metric, Kind.GAUGE, labels)).attach(supplier, metric.isBuiltIn());
  }

  /** Records by name into a distribution, which is registered on first use. */
  public void record(String name, Unit unit, long value) {
    distribution(name, unit).record(value);
  }

  /** Adds by name to a counter, which is registered on first use. */
  public void add(String name, Unit unit, long amount) {
    counter(name, unit).add(amount);
  }

  /** Adds a line to the report of every later snapshot, replacing any with the same title. */
  public void addReportEntry(ReportEntry entry) {
    entries.put(entry.title(), entry);
  }

  /** The window: what was recorded since the last clear. */
  public Snapshot snapshot() {
    return onCallingThread.snapshot();
  }

  /** Returns the window and starts a new one, with no value lost or seen twice. */
  public Snapshot snapshotAndClear() {
    return onCallingThread.snapshotAndClear();
  }

  /** Starts a new window. Lifetime values and gauges stay. */
  public void clear() {
    collector.collect(Collector.View.WINDOW_AND_CLEAR, entries);
  }

  /** All that was ever recorded. */
  public Snapshot lifetime() {
    return onCallingThread.lifetime();
  }

  /**
   * Returns a reader that calls users' gauge suppliers on other threads, and waits for them no
   * longer than this. A supplier that has not answered by then keeps its last value. With a timeout
   * of zero, none is called.
   */
  public Reader withGaugeTimeout(Duration timeout) {
    long nanos = TimeUnit.NANOSECONDS.convert(timeout);
    return new Reader(sources -> GaugePoll.run(sources, nanos));
  }

  /** How many times the window was cleared; one volatile read. */
  public long windowNumber() {
    return collector.windowNumber();
  }

  /** Opens a scope that measures the calling thread's allocations, for try-with-resources. */
  public MemoryScope memoryScope(String name) {
    return scopes.open(UserText.requireName("a memory scope's name", name));
  }

  /** Tells the calling thread's open scopes of an allocation. A negative size counts as 0. */
  public void allocated(long bytes) {
    scopes.changed(notNegative(bytes));
  }

  /** Tells the calling thread's open scopes of a release. A negative size counts as 0. */
  public void freed(long bytes) {
    scopes.changed(-notNegative(bytes));
  }

  private long notNegative(long bytes) {
    if (bytes < 0) {
      registry.countNegativeValue();
    }
    return Math.max(0, bytes);
  }

  private Series series(Metric metric, Kind kind, Labels labels) {
    if (metric.kind() != kind) {
      throw wrongHandle(metric, kind.name().toLowerCase(Locale.ROOT));
    }
    return registry.series(metric, labels);
  }

  private static IllegalArgumentException wrongHandle(Metric metric, String handle) {
    return new IllegalArgumentException(
        "statistic %s is %s, not a %s"
            .formatted(UserText.quote(metric.name()), metric.shape(), handle));
  }

  /** Reads the statistics as their methods of the same names do. Any thread may call it. */
  public final class Reader {
    private final Consumer<List<GaugeSeries.Source>> pollUsersGauges;

    private Reader(Consumer<List<GaugeSeries.Source>> pollUsersGauges) {
      this.pollUsersGauges = pollUsersGauges;
    }

    /** Only asks the gauges' suppliers, for a later reader that will not. */
    public void pollGauges() {
      pollUsersGauges.accept(collector.pollBuiltInGauges());
    }

    public Snapshot snapshot() {
      return collect(Collector.View.WINDOW);
    }

    public Snapshot snapshotAndClear() {
      return collect(Collector.View.WINDOW_AND_CLEAR);
    }

    public Snapshot lifetime() {
      return collect(Collector.View.LIFETIME);
    }

    public void disable() {
      if (registry.isEnabled()) {
        pollGauges();
        registry.gauges().forEach(GaugeSeries::freeze);
        registry.setEnabled(false);
      }
    }

    private Snapshot collect(Collector.View view) {
      pollGauges();
      return collector.collect(view, entries);
    }
  }
}
