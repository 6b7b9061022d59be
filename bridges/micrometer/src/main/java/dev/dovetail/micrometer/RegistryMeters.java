package dev.dovetail.micrometer;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The meters of all binders in one registry. Any thread may use it.
 *
 * <p>Up to Micrometer 1.16, a Prometheus registry leaves out a meter whose tag keys differ from
 * those of the first of its name, whichever binder that came from. So binders share this object.
 */
final class RegistryMeters {
  /** Static because binders know nothing of each other. An entry goes with its last binder. */
  private static final IdentityHashMap<MeterRegistry, RegistryMeters> OPEN =
      new IdentityHashMap<>();

  private final MeterRegistry registry;
  private final Map<String, MeterFamily> families = new HashMap<>();

  /** Guarded by {@link #OPEN}. */
  private int bindings;

  private RegistryMeters(MeterRegistry registry) {
    this.registry = registry;
  }

  /** Each call needs one {@link #release}. */
  static RegistryMeters acquire(MeterRegistry registry) {
    synchronized (OPEN) {
      RegistryMeters meters = OPEN.computeIfAbsent(registry, RegistryMeters::new);
      meters.bindings++;
      return meters;
    }
  }

  /** Removes a binding's meters from the registry. */
  void release(Binding owner) {
    synchronized (this) {
      families.values().forEach(family -> family.remove(owner));
      families.values().removeIf(MeterFamily::isEmpty);
    }
    synchronized (OPEN) {
      if (--bindings == 0) {
        OPEN.remove(registry);
      }
    }
  }

  /** Notes a meter for the next {@link #registerPending}, as {@link MeterFamily#add} does. */
  synchronized void add(Binding owner, String name, Tags tags, Function<Tags, Meter> register) {
    families
        .computeIfAbsent(name, unused -> new MeterFamily(registry, name))
        .add(owner, tags, register);
  }

  synchronized void registerPending() {
    boolean equalKeys = feedsPrometheus(registry);
    families.values().forEach(family -> family.registerPending(equalKeys));
  }

  /**
   * Other registries are left alone: some refuse empty tags, and those that publish differences
   * would count a re-registered counter's total a second time.
   */
  private static boolean feedsPrometheus(MeterRegistry registry) {
    if (registry instanceof CompositeMeterRegistry composite) {
      return composite.getRegistries().stream().anyMatch(RegistryMeters::feedsPrometheus);
    }
    // By name, since it is no dependency and has had two packages.
    return Stream.<Class<?>>iterate(registry.getClass(), Objects::nonNull, Class::getSuperclass)
        .anyMatch(type -> type.getSimpleName().equals("PrometheusMeterRegistry"));
  }
}
