package dev.dovetail.stats.internal.schema;

import java.util.List;

/**
 * A statistic without its help, and the one conversion to exported names: {@code a-b} in bytes is
 * {@code dovetail_a_b_bytes}, and nanoseconds become {@code _seconds}.
 */
public record MetricSpec(String name, Type type, MetricUnit unit) {
  private static final String TOTAL = "_total";

  /** How the values are kept. */
  public enum Type {
    COUNTER,
    GAUGE,
    DISTRIBUTION
  }

  /** Takes the public {@code Kind} and {@code Unit}, whose constants have the same names. */
  public static MetricSpec of(String name, Enum<?> kind, Enum<?> unit) {
    return new MetricSpec(name, Type.valueOf(kind.name()), MetricUnit.valueOf(unit.name()));
  }

  /** The name with its unit, but without a counter's {@code _total} or a histogram's suffixes. */
  public String family() {
    StringBuilder converted = new StringBuilder("dovetail_");
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      converted.append(c < 128 && Character.isLetterOrDigit(c) ? Character.toLowerCase(c) : '_');
    }
    String family = converted.toString();
    String base = unit.baseUnit();
    if (!base.isEmpty() && !family.endsWith("_" + base)) {
      family += "_" + base;
    }
    // Clients strip this suffix from a counter's family, so it has to be gone before they look.
    while (type == Type.COUNTER && family.endsWith(TOTAL)) {
      family = family.substring(0, family.length() - TOTAL.length());
    }
    return family;
  }

  /** The name that a query uses: the family, with {@code _total} for a counter. */
  public String exposed() {
    return family() + (type == Type.COUNTER ? TOTAL : "");
  }

  /** Every name that the statistic takes up in either exposition format. */
  public List<String> claimed() {
    String family = family();
    return switch (type) {
      case GAUGE -> List.of(family);
      case COUNTER -> List.of(family, family + TOTAL, family + "_created");
      case DISTRIBUTION ->
          List.of(
              family, family + "_bucket", family + "_sum", family + "_count", family + "_created");
    };
  }
}
