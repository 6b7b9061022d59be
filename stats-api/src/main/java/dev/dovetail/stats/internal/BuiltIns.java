package dev.dovetail.stats.internal;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.dovetail.stats.Metric;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;

/** The constants of the {@link Catalogue}, by name. */
public final class BuiltIns {
  private static final Map<String, Metric> BY_NAME =
      Arrays.stream(Catalogue.class.getFields())
          .filter(field -> field.getType() == Metric.class)
          .map(BuiltIns::read)
          .collect(toUnmodifiableMap(Metric::name, metric -> metric));

  private BuiltIns() {}

  public static Collection<Metric> all() {
    return BY_NAME.values();
  }

  public static boolean hasName(String name) {
    return BY_NAME.containsKey(name);
  }

  /** Tells Dovetail's own registrations from those of a user who chose the same name. */
  @SuppressWarnings("ReferenceEquality") // A user can make an equal Metric.
  public static boolean isConstant(Metric metric) {
    return BY_NAME.get(metric.name()) == metric;
  }

  private static Metric read(Field constant) {
    try {
      return (Metric) constant.get(null);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read " + constant, e);
    }
  }
}
