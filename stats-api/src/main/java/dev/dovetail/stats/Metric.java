package dev.dovetail.stats;

import dev.dovetail.stats.internal.schema.BuiltIn;
import dev.dovetail.stats.internal.schema.MetricSpec;
import java.util.Locale;
import java.util.Objects;

/**
 * The description of a statistic. Immutable, so any thread may use it.
 *
 * @param name one line of at most 200 characters, by convention like {@code bytes-sent}
 * @param kind how values are kept
 * @param unit what the values measure
 * @param help what the statistic means, in at most 4,096 characters
 */
public record Metric(String name, Kind kind, Unit unit, String help) {
  /** Refuses a name or help text that an export could not carry. */
  public Metric {
    UserText.requireName("a statistic's name", name);
    Objects.requireNonNull(kind, "kind");
    Objects.requireNonNull(unit, "unit");
    UserText.requireText("a statistic's help", help, UserText.MAX_TEXT_LENGTH);
  }

  public static Metric counter(String name, Unit unit, String help) {
    return new Metric(name, Kind.COUNTER, unit, help);
  }

  public static Metric gauge(String name, Unit unit, String help) {
    return new Metric(name, Kind.GAUGE, unit, help);
  }

  public static Metric distribution(String name, Unit unit, String help) {
    return new Metric(name, Kind.DISTRIBUTION, unit, help);
  }

  /** A distribution in nanoseconds. */
  public static Metric timer(String name, String help) {
    return distribution(name, Unit.NANOSECONDS, help);
  }

  static Metric of(BuiltIn builtIn) {
    MetricSpec spec = builtIn.spec();
    Kind kind = Kind.valueOf(spec.type().name());
    return new Metric(spec.name(), kind, Unit.valueOf(spec.unit().name()), builtIn.help());
  }

  MetricSpec spec() {
    return MetricSpec.of(name, kind, unit);
  }

  boolean isBuiltIn() {
    return BuiltIn.isOwn(name, help);
  }

  /** One description for two uses of a name. The result does not depend on their order. */
  Metric reconcile(Metric other) {
    if (kind != other.kind || unit != other.unit) {
      throw new IllegalArgumentException(
          "statistic %s cannot be both %s and %s"
              .formatted(UserText.quote(name), shape(), other.shape()));
    }
    // A statistic registered by name alone has its name for help, which any real help replaces.
    if (help.equals(name) || other.help.equals(name)) {
      return help.equals(name) ? other : this;
    }
    return help.compareTo(other.help) >= 0 ? this : other;
  }

  String shape() {
    return ("a " + kind + " in " + unit).toLowerCase(Locale.ROOT);
  }
}
