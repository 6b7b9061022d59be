package dev.dovetail.stats.internal;

import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.schema.MetricUnit;
import java.math.BigInteger;

/** Formats values in a {@link Unit} as {@link MetricUnit} does. */
public final class Quantities {
  private Quantities() {}

  public static String of(Unit unit, long value) {
    return of(unit, BigInteger.valueOf(value));
  }

  public static String of(Unit unit, BigInteger value) {
    return MetricUnit.valueOf(unit.name()).format(value);
  }

  public static String bytes(double bytes) {
    return MetricUnit.bytes(bytes);
  }

  public static String duration(double nanos) {
    return MetricUnit.duration(nanos);
  }
}
