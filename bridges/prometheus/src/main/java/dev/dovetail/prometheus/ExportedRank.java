package dev.dovetail.prometheus;

import dev.dovetail.engine.Engine;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.PrometheusNames;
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
      if (RESERVED.contains(key) || key.startsWith(PrometheusNames.RENAMED_PREFIX)) {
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
    Map<String, String> constants = labels.asMap();
    all.putAll(constants);
    series
        .asMap()
        .forEach(
            (key, value) -> all.put(PrometheusNames.labelKey(key, constants::containsKey), value));
    return all;
  }

  boolean isClosed() {
    return engine != null && engine.isClosed();
  }
}
