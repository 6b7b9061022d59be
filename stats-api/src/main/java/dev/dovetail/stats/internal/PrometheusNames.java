package dev.dovetail.stats.internal;

import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.schema.MetricSpec;
import dev.dovetail.stats.internal.schema.MetricUnit;
import java.util.List;

/** The exported names and base units of a {@link Metric}, as {@link MetricSpec} defines them. */
public final class PrometheusNames {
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

  private static MetricSpec spec(Metric metric) {
    return MetricSpec.of(metric.name(), metric.kind(), metric.unit());
  }
}
