package dev.dovetail.micrometer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.PrometheusNames;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The meters that one binder has in one registry. The binder's lock guards it. */
final class Binding {
  private static final System.Logger LOG = System.getLogger(Binding.class.getName());

  private record SeriesId(String statistic, Labels labels) {}

  private final MeterRegistry registry;
  private final Tags constantTags;

  private final Set<SeriesId> known = new HashSet<>();
  private final Map<String, String> statisticByMeterName = new HashMap<>();
  private final RegistryMeters meters;

  /** Micrometer's function meters hold their object weakly; this reference keeps them alive. */
  private final Readings readings;

  Binding(MeterRegistry registry, Readings readings, Tags constantTags) {
    this.registry = registry;
    this.meters = RegistryMeters.acquire(registry);
    this.readings = readings;
    this.constantTags = constantTags;
  }

  /** Gives meters to the series that have none yet. */
  void refresh() {
    Snapshot snapshot = readings.renew();
    for (String name : snapshot.names()) {
      for (Labels labels : snapshot.series(name).keySet()) {
        if (known.add(new SeriesId(name, labels))) {
          try {
            register(snapshot.metric(name), labels);
          } catch (IllegalArgumentException e) {
            LOG.log(
                Level.WARNING,
                "statistic \"" + name + "\" " + labels + " has no meter: " + e.getMessage());
          }
        }
      }
    }
    meters.registerPending();
  }

  /** Ends this binding. */
  void removeMeters() {
    meters.release(this);
  }

  private void register(Metric metric, Labels labels) {
    String name = meterName(metric);
    Tags tags = tags(labels);
    String help = metric.help();
    ToDoubleFunction<Readings> sum =
        from -> from.read(metric.name(), labels).wideSum().doubleValue();
    boolean time = metric.unit() == Unit.NANOSECONDS;
    if (metric.kind() == Kind.COUNTER) {
      counter(metric, name, tags, metric.unit(), sum);
    } else if (metric.kind() == Kind.GAUGE && time) {
      var gauge = TimeGauge.builder(name, readings, NANOSECONDS, sum).description(help);
      add(metric, name, tags, all -> gauge.tags(all).register(registry));
    } else if (metric.kind() == Kind.GAUGE) {
      var gauge =
          Gauge.builder(name, readings, sum).description(help).baseUnit(baseUnit(metric.unit()));
      add(metric, name, tags, all -> gauge.tags(all).register(registry));
    } else if (time) {
      ToLongFunction<Readings> count = from -> from.read(metric.name(), labels).count();
      var timer = FunctionTimer.builder(name, readings, count, sum, NANOSECONDS).description(help);
      add(metric, name, tags, all -> timer.tags(all).register(registry));
    } else {
      // Micrometer has no function form of a distribution summary.
      ToDoubleFunction<Readings> count = from -> (double) from.read(metric.name(), labels).count();
      counter(metric, name + ".count", tags, Unit.COUNT, count);
      counter(metric, name + ".sum", tags, metric.unit(), sum);
    }
  }

  private void counter(
      Metric metric, String name, Tags tags, Unit unit, ToDoubleFunction<Readings> value) {
    var counter =
        FunctionCounter.builder(
                name, readings, from -> PrometheusNames.inBaseUnit(unit, value.applyAsDouble(from)))
            .description(metric.help())
            .baseUnit(baseUnit(unit));
    add(metric, name, tags, all -> counter.tags(all).register(registry));
  }

  private void add(Metric metric, String name, Tags tags, Function<Tags, Meter> register) {
    // A registry would silently hand back the first statistic's meter.
    String holder = statisticByMeterName.putIfAbsent(name, metric.name());
    if (holder != null && !holder.equals(metric.name())) {
      throw new IllegalArgumentException(
          name + " belongs to statistic \"" + holder + "\"; rename one");
    }
    meters.add(this, name, tags, register);
  }

  private Tags tags(Labels labels) {
    Tags tags = constantTags;
    for (Map.Entry<String, String> label : labels.asMap().entrySet()) {
      tags = tags.and(PrometheusNames.labelKey(label.getKey(), this::isConstant), label.getValue());
    }
    return tags;
  }

  private boolean isConstant(String key) {
    return constantTags.stream().anyMatch(tag -> tag.getKey().equals(key));
  }

  /** The exported name without a unit, which each registry adds in its own way, and with dots. */
  private static String meterName(Metric metric) {
    return PrometheusNames.family(Metric.gauge(metric.name(), Unit.COUNT, "")).replace('_', '.');
  }

  private static @Nullable String baseUnit(Unit unit) {
    return unit == Unit.COUNT ? null : PrometheusNames.baseUnit(unit);
  }
}
