package dev.dovetail.engine;

import dev.dovetail.stats.Statistics;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Which {@link Statistics} each live component of a rank held when it was asked. Immutable, so any
 * thread may use it, and it keeps no component alive.
 */
public final class Audit {
  private final int rank;
  private final Map<String, String> components = new LinkedHashMap<>();
  private final int instances;

  Audit(int rank, Map<String, Statistics> held) {
    IdentityHashMap<Statistics, String> identities = new IdentityHashMap<>();
    for (Statistics each : held.values()) {
      String identity = Integer.toHexString(System.identityHashCode(each));
      identities.putIfAbsent(
          each, identities.containsValue(identity) ? identity + "-" + identities.size() : identity);
    }
    held.forEach((component, each) -> components.put(component, identities.get(each)));
    this.rank = rank;
    this.instances = identities.size();
  }

  /** Returns the rank that was audited. */
  public int rank() {
    return rank;
  }

  /** Returns, by component, the identity of its statistics. Equal texts mean the same object. */
  public Map<String, String> components() {
    return Collections.unmodifiableMap(components);
  }

  /** Returns how many distinct objects the components hold. */
  public int statisticsInstances() {
    return instances;
  }

  /**
   * Checks that all components hold the same statistics.
   *
   * @throws IllegalStateException saying what each holds, if they do not
   */
  public void requireOneStatistics() {
    if (instances != 1) {
      throw new IllegalStateException(toString());
    }
  }

  @Override
  public String toString() {
    return "rank " + rank + " holds " + instances + " Statistics: " + components;
  }
}
