package dev.dovetail.spark.internal.stage;

import dev.dovetail.engine.Options;
import dev.dovetail.spark.internal.live.LiveSettings;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/**
 * A session's {@code spark.dovetail.*} settings. Besides the bridge's own three, each stands for an
 * engine variable: {@code spark.dovetail.memory.limit} for {@code DOVETAIL_MEMORY_LIMIT}.
 */
public final class SessionSettings implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String PREFIX = "spark.dovetail.";
  private static final String RANKS = PREFIX + "ranks";
  private static final String ATTEMPTS = PREFIX + "attempts";
  private static final String STORAGE_LEVEL = PREFIX + "storage.level";

  private final Map<String, String> variables = new HashMap<>();
  private int ranks;
  private int attempts = 4;
  private StorageLevel storageLevel = StorageLevel.MEMORY_AND_DISK();

  /** Refuses an unknown name or a bad value on the driver, before any task can fail of it. */
  SessionSettings(Map<String, String> conf) {
    conf.forEach(
        (name, value) -> {
          if (name.startsWith(PREFIX) && !LiveSettings.NAMES.contains(name)) {
            try {
              set(name, value.strip());
            } catch (IllegalArgumentException e) {
              throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
            }
          }
        });
  }

  /** The ranks of a repartition, if the user has chosen. */
  public OptionalInt ranks() {
    return ranks == 0 ? OptionalInt.empty() : OptionalInt.of(ranks);
  }

  public StorageLevel storageLevel() {
    return storageLevel;
  }

  int attempts() {
    return attempts;
  }

  /** Overrides options with this process's variables, and those with the session's settings. */
  Options applyTo(Options.Builder defaults) {
    return defaults.fromEnvironment(System.getenv()).fromEnvironment(variables).build();
  }

  private void set(String name, String value) {
    switch (name) {
      case RANKS -> ranks = positive(value);
      case ATTEMPTS -> attempts = positive(value);
      case STORAGE_LEVEL -> {
        storageLevel = StorageLevel.fromString(value.toUpperCase(Locale.ROOT));
        if (!storageLevel.useDisk()) {
          throw new IllegalArgumentException(
              value
                  + " lets Spark drop rows that cannot be computed again: choose a level with"
                  + " disk");
        }
      }
      default -> {
        Set<String> known = names();
        if (!known.contains(name)) {
          throw new IllegalArgumentException("there is no such setting; there are " + known);
        }
        String variable =
            name.substring("spark.".length()).replace('.', '_').toUpperCase(Locale.ROOT);
        Options.fromEnvironment(Map.of(variable, value));
        variables.put(variable, value);
      }
    }
  }

  /** Learns the engine's variables by watching it ask for them, so that no list can fall behind. */
  private static Set<String> names() {
    Set<String> names = new TreeSet<>(Set.of(RANKS, ATTEMPTS, STORAGE_LEVEL));
    names.addAll(LiveSettings.NAMES);
    Options.fromEnvironment(
        new AbstractMap<>() {
          @Override
          public @Nullable String get(Object variable) {
            names.add("spark." + variable.toString().replace('_', '.').toLowerCase(Locale.ROOT));
            return null;
          }

          @Override
          public Set<Entry<String, String>> entrySet() {
            return Set.of();
          }
        });
    return names;
  }

  private static int positive(String value) {
    if (!value.matches("0*[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException("\"" + value + "\" is not a whole number above 0");
    }
    return Integer.parseInt(value);
  }
}
