package dev.dovetail.micrometer;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;

/** The meters of one name in one registry. The lock of {@link RegistryMeters} guards it. */
final class MeterFamily {
  private static final System.Logger LOG = System.getLogger(MeterFamily.class.getName());

  private record MeterSpec(Binding owner, Tags tags, Function<Tags, Meter> register) {}

  private final MeterRegistry registry;
  private final String name;
  private final Set<Tags> taken = new HashSet<>();
  private final Queue<MeterSpec> pending = new ArrayDeque<>();
  private final Map<MeterSpec, Meter> registered = new HashMap<>();

  /** Every key that a member has had, with the empty value, which to Prometheus is no label. */
  private Tags allKeys = Tags.empty();

  /** What the registered meters were padded with. */
  private Tags padding = Tags.empty();

  MeterFamily(MeterRegistry registry, String name) {
    this.registry = registry;
    this.name = name;
  }

  /**
   * Notes a meter for the next {@link #registerPending}.
   *
   * @param register registers it with the tags that it is given, and may be called again
   * @throws IllegalArgumentException if there is one with these tags
   */
  void add(Binding owner, Tags tags, Function<Tags, Meter> register) {
    if (!taken.add(tags)) {
      throw new IllegalArgumentException(
          "another binder has " + name + " " + tags + "; give one of them a further tag");
    }
    pending.add(new MeterSpec(owner, tags, register));
    tags.forEach(tag -> allKeys = allKeys.and(tag.getKey(), ""));
  }

  /** With {@code equalKeys}, a key that is new to the family has every meter registered again. */
  void registerPending(boolean equalKeys) {
    if (equalKeys && !padding.equals(allKeys)) {
      padding = allKeys;
      // The registry forgets a name's keys only when its last meter is gone.
      registered.values().forEach(registry::remove);
      pending.addAll(registered.keySet());
      registered.clear();
    }
    while (!pending.isEmpty()) {
      MeterSpec spec = pending.remove();
      try {
        registered.put(spec, spec.register().apply(padding.and(spec.tags())));
      } catch (IllegalArgumentException e) {
        LOG.log(Level.WARNING, name + " " + spec.tags() + " has no meter: " + e.getMessage());
      }
    }
  }

  void remove(Binding owner) {
    registered.forEach(
        (spec, meter) -> {
          if (spec.owner() == owner) {
            registry.remove(meter);
          }
        });
    registered.keySet().removeIf(spec -> spec.owner() == owner);
    pending.removeIf(spec -> spec.owner() == owner);
    taken.clear();
    registered.keySet().forEach(spec -> taken.add(spec.tags()));
    pending.forEach(spec -> taken.add(spec.tags()));
  }

  boolean isEmpty() {
    return taken.isEmpty();
  }
}
