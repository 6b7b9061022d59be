package dev.dovetail.stats.internal;

import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.schema.BuiltIn;
import dev.dovetail.stats.internal.schema.MetricSpec;
import java.util.Arrays;
import java.util.Collection;

/** The {@link BuiltIn} statistics as metrics. */
public final class BuiltIns {
  private BuiltIns() {}

  public static Collection<Metric> all() {
    return Arrays.stream(BuiltIn.values()).map(BuiltIns::metric).toList();
  }

  static Metric metric(BuiltIn builtIn) {
    MetricSpec spec = builtIn.spec();
    return new Metric(
        spec.name(),
        Kind.valueOf(spec.type().name()),
        Unit.valueOf(spec.unit().name()),
        builtIn.help());
  }
}
