package dev.dovetail.stats.internal;

import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.schema.MetricSpec;
import dev.dovetail.stats.internal.schema.MetricUnit;
import java.util.List;
import java.util.function.Predicate;

/** The exported names and base units of a {@link Metric}, as {@link MetricSpec} defines them. */
public final class PrometheusNames {
  /** What Prometheus puts before a label's key that is taken. */
  public static final String RENAMED_PREFIX = "exported_";

  private PrometheusNames() {}

  public static String family(Metric metric) {
    return spec(metric).family();
  }

  public static String exposed(Metric metric) {
    return spec(metric).exposed();
  }

  public static List<String> claimed(Metric metric) {
    return spec(metric).claimed();
  }

  public static String baseUnit(Unit unit) {
    return MetricUnit.valueOf(unit.name()).baseUnit();
  }

  /** A recorded value in its base unit. */
  public static double inBaseUnit(Unit unit, double value) {
    return unit == Unit.NANOSECONDS ? value / 1e9 : value;
  }

  /**
   * Returns the key for a series' label, which gets the prefix if a constant label has taken it.
   * Keys that already have the prefix get it again, so that no two end up the same.
   */
  public static String labelKey(String key, Predicate<String> isConstant) {
    return isTaken(key, isConstant) ? RENAMED_PREFIX + key : key;
  }

  private static boolean isTaken(String key, Predicate<String> isConstant) {
    return isConstant.test(key)
        || (key.startsWith(RENAMED_PREFIX)
            && isTaken(key.substring(RENAMED_PREFIX.length()), isConstant));
  }

  private static MetricSpec spec(Metric metric) {
    return MetricSpec.of(metric.name(), metric.kind(), metric.unit());
  }
}
