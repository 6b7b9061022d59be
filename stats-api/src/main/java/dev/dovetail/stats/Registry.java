package dev.dovetail.stats;

import dev.dovetail.stats.internal.schema.BuiltIn;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The statistics that exist, their caps, and the enabled flag. Look-ups take no lock. Registration
 * takes this object's, which readers never hold.
 *
 * <p>Built-in statistics are counted apart from users', so that neither can use up the other's
 * caps.
 */
final class Registry {
  static final int DEFAULT_SERIES_CAP = 10_000;
  static final int MAX_STATISTICS = 20_000;
  private static final int MAX_LABELLED_SERIES = 100_000;
  private static final List<String> RESERVED_LABELS = List.of("rank", "le", "overflow");
  private static final Metric NEGATIVE_VALUES = Metric.of(BuiltIn.NEGATIVE_VALUES);
  private static final Metric SERIES_OVERFLOW = Metric.of(BuiltIn.SERIES_OVERFLOW);

  /**
   * Registered on first use, on threads where that must not fail. So their names are held from the
   * start; a conflict with any other built-in statistic is reported by the call that sets it up.
   */
  private static final List<Metric> RESERVED =
      List.of(
          NEGATIVE_VALUES,
          SERIES_OVERFLOW,
          Metric.of(BuiltIn.EVENT_LOOP_STALLS),
          Metric.of(BuiltIn.GC_COORDINATED),
          Metric.of(BuiltIn.LOST_PEER),
          Metric.of(BuiltIn.VERDICT_BLAME));

  /** A statistic with all its series. */
  static final class Family {
    final ConcurrentMap<Labels, Series> series = new ConcurrentSkipListMap<>();
    volatile Metric metric;
    private int userSeries;
    private int builtInSeries;

    private Family(Metric metric) {
      this.metric = metric;
    }
  }

  final Statistics owner;
  private final Map<String, Family> byName = new ConcurrentHashMap<>();
  private final Map<String, Family> inOrder = new ConcurrentSkipListMap<>();
  private final Map<String, String> exportedBy = new HashMap<>();
  private final int seriesCap;
  private int userStatistics;
  private int userSeries;
  private volatile boolean enabled = true;

  Registry(Statistics owner, int seriesCap) {
    this.owner = owner;
    this.seriesCap = seriesCap;
    RESERVED.forEach(this::claimExportedNames);
  }

  boolean isEnabled() {
    return enabled;
  }

  synchronized void setEnabled(boolean enabled) {
    if (this.enabled == enabled) {
      return;
    }
    this.enabled = enabled;
    for (Family family : families()) {
      for (Series series : family.series.values()) {
        if (series instanceof Recorder recorder) {
          recorder.setEnabled(enabled);
        }
      }
    }
  }

  /** In the order of their names. */
  Collection<Family> families() {
    return inOrder.values();
  }

  List<GaugeSeries> gauges() {
    return families().stream()
        .filter(family -> family.metric.kind() == Kind.GAUGE)
        .flatMap(family -> family.series.values().stream())
        .map(GaugeSeries.class::cast)
        .toList();
  }

  void countNegativeValue() {
    count(NEGATIVE_VALUES);
  }

  void countOverflow() {
    count(SERIES_OVERFLOW);
  }

  private void count(Metric own) {
    ((Recorder) series(own, Labels.none())).counter.increment();
  }

  /** The series without labels; allocates nothing once it exists. */
  Series series(String name, Kind kind, Unit unit) {
    Family family = byName.get(name);
    if (family != null && family.metric.kind() == kind && family.metric.unit() == unit) {
      Series series = family.series.get(Labels.none());
      if (series != null) {
        return series;
      }
    }
    return register(new Metric(name, kind, unit, name), Labels.none());
  }

  Series series(Metric metric, Labels labels) {
    Family family = byName.get(metric.name());
    if (family != null && family.metric.equals(metric)) {
      Series series = family.series.get(labels);
      if (series != null && !labels.equals(Labels.OVERFLOW)) {
        return series;
      }
    }
    return register(metric, labels);
  }

  private synchronized Series register(Metric metric, Labels asked) {
    refuseReservedLabels(metric, asked);
    Family family = family(metric);
    Labels labels = asked;
    boolean isNew = !labels.equals(Labels.none()) && !family.series.containsKey(labels);
    if (isNew && !admitSeries(family, metric)) {
      labels = Labels.OVERFLOW;
      countOverflow();
    }
    return family.series.computeIfAbsent(
        labels,
        admitted ->
            metric.kind() == Kind.GAUGE
                ? new GaugeSeries(metric.name())
                : new Recorder(this, family, admitted));
  }

  /** Counts one more label set, unless that would pass a cap. */
  private boolean admitSeries(Family family, Metric metric) {
    if (metric.isBuiltIn()) {
      if (family.builtInSeries >= Math.max(seriesCap, DEFAULT_SERIES_CAP)) {
        return false;
      }
      family.builtInSeries++;
      return true;
    }
    if (family.userSeries >= seriesCap || userSeries >= Math.max(seriesCap, MAX_LABELLED_SERIES)) {
      return false;
    }
    family.userSeries++;
    userSeries++;
    return true;
  }

  private Family family(Metric metric) {
    Family family = byName.get(metric.name());
    if (family != null) {
      family.metric = family.metric.reconcile(metric);
      return family;
    }
    family = new Family(admitStatistic(metric));
    inOrder.put(metric.name(), family);
    byName.put(metric.name(), family);
    return family;
  }

  /** Returns the description that a new statistic gets. */
  private Metric admitStatistic(Metric metric) {
    for (Metric reserved : RESERVED) {
      if (reserved.name().equals(metric.name())) {
        return reserved.reconcile(metric);
      }
    }
    boolean counted = !BuiltIn.hasName(metric.name());
    if (counted && userStatistics >= MAX_STATISTICS) {
      throw new IllegalStateException(
          "cannot register %s: the limit is %s statistics; keep values that vary out of their names"
              .formatted(UserText.quote(metric.name()), MAX_STATISTICS));
    }
    claimExportedNames(metric);
    if (counted) {
      userStatistics++;
    }
    return metric;
  }

  private void claimExportedNames(Metric metric) {
    List<String> names = metric.spec().claimed();
    for (String name : names) {
      String holder = exportedBy.get(name);
      if (holder != null) {
        throw new IllegalArgumentException(
            "statistics %s and %s would both be exported as %s; rename one"
                .formatted(UserText.quote(holder), UserText.quote(metric.name()), name));
      }
    }
    names.forEach(name -> exportedBy.put(name, metric.name()));
  }

  private static void refuseReservedLabels(Metric metric, Labels labels) {
    for (String key : labels.asMap().keySet()) {
      if (RESERVED_LABELS.contains(key)) {
        throw new IllegalArgumentException(
            "statistic %s cannot have the reserved label %s"
                .formatted(UserText.quote(metric.name()), key));
      }
    }
  }
}
