package dev.dovetail.prometheus;

import dev.dovetail.engine.Engine;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's statistics, and the labels that all its series carry. Any thread may use it.
 *
 * @param labels the user's constant labels, without the rank
 */
record ExportedRank(Statistics statistics, @Nullable Engine engine, int rank, Labels labels) {
  static final String RANK = "rank";
  private static final String PREFIX = "exported_";
  private static final List<String> RESERVED = List.of(RANK, "le", "overflow");

  ExportedRank {
    if (rank < 0) {
      throw new IllegalArgumentException("a rank cannot be negative, but is " + rank);
    }
    Objects.requireNonNull(statistics, "statistics");
    checked(labels);
  }

  static ExportedRank of(Engine engine, Labels labels) {
    return new ExportedRank(engine.statistics(), engine, engine.rank(), labels);
  }

  static ExportedRank of(Statistics statistics, int rank, Labels labels) {
    return new ExportedRank(statistics, null, rank, labels);
  }

  /** Refuses constant labels that the export needs for itself. */
  static Labels checked(Labels labels) {
    for (String key : labels.asMap().keySet()) {
      if (RESERVED.contains(key) || key.startsWith(PREFIX)) {
        throw new IllegalArgumentException(
            "the label \"" + key + "\" is reserved for the export; choose another key");
      }
    }
    return labels;
  }

  /** The rank, the constant labels, and then the series' own. */
  Map<String, String> allLabels(Labels series) {
    Map<String, String> all = new LinkedHashMap<>();
    all.put(RANK, Integer.toString(rank));
    all.putAll(labels.asMap());
    series.asMap().forEach((key, value) -> all.put(exportedKey(key), value));
    return all;
  }

  /** A key that a constant label has taken gets the prefix that Prometheus would give it. */
  private String exportedKey(String key) {
    return isTaken(key) ? PREFIX + key : key;
  }

  /** Keys that already have the prefix move along too, so that no two end up the same. */
  private boolean isTaken(String key) {
    return labels.asMap().containsKey(key)
        || (key.startsWith(PREFIX) && isTaken(key.substring(PREFIX.length())));
  }

  boolean isClosed() {
    return engine != null && engine.isClosed();
  }
}
