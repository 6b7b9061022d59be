package dev.dovetail.stats;

import dev.dovetail.stats.internal.schema.MetricUnit;
import java.math.BigInteger;

/** What the values of a statistic measure. Any thread may use it. */
public enum Unit {
  COUNT,
  BYTES,
  NANOSECONDS;

  String format(long value) {
    return format(BigInteger.valueOf(value));
  }

  String format(BigInteger value) {
    return MetricUnit.valueOf(name()).format(value);
  }
}
