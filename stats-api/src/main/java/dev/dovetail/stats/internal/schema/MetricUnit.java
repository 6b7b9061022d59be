package dev.dovetail.stats.internal.schema;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** A unit, and its values as text: {@code 1,024}, {@code 1.5 MiB}, {@code 250 ms}. */
public enum MetricUnit {
  COUNT,
  BYTES,
  NANOSECONDS;

  private static final List<String> SIZES = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");
  private static final List<String> DURATIONS = List.of("ns", "us", "ms", "s");

  /** {@code bytes}, {@code seconds}, or the empty text for a count. */
  public String baseUnit() {
    return switch (this) {
      case COUNT -> "";
      case BYTES -> "bytes";
      case NANOSECONDS -> "seconds";
    };
  }

  public String format(BigInteger value) {
    return switch (this) {
      case COUNT -> String.format(Locale.ROOT, "%,d", value);
      case BYTES -> bytes(value.doubleValue());
      case NANOSECONDS -> duration(value.doubleValue());
    };
  }

  public static String bytes(double bytes) {
    return scaled(bytes, 1024, SIZES);
  }

  public static String duration(double nanos) {
    return scaled(nanos, 1000, DURATIONS);
  }

  private static String scaled(double value, int step, List<String> units) {
    if (!Double.isFinite(value)) {
      return value + " " + units.get(0);
    }
    double scaled = value;
    int unit = 0;
    // Just under a step would round up to it, and 1024 KiB reads worse than 1 MiB.
    for (; Math.abs(scaled) >= step - 0.005 && unit + 1 < units.size(); unit++) {
      scaled /= step;
    }
    BigDecimal rounded = BigDecimal.valueOf(scaled).setScale(2, RoundingMode.HALF_UP);
    return rounded.stripTrailingZeros().toPlainString() + " " + units.get(unit);
  }
}
