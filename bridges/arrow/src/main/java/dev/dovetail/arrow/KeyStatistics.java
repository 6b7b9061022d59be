package dev.dovetail.arrow;

import dev.dovetail.arrow.internal.placement.KeySummary;
import dev.dovetail.profile.internal.keys.FrequentKeys;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What sketches tell of the keys of all ranks' rows. Immutable, so any thread may use it. */
public final class KeyStatistics {
  /**
   * A key with many rows.
   *
   * @param key as people read it, such as {@code customer=42}
   * @param errorRows the true count is within this of {@code rows}, but for one key in 15,000
   */
  public record HeavyKey(String key, long rows, long errorRows) {}

  private final long rows;
  private final long distinct;
  private final int columns;
  private final List<FrequentKeys.Count> heaviest;

  KeyStatistics(KeySummary all, int columns) {
    this.columns = columns;
    rows = all.rows();
    distinct = all.distinct();
    heaviest = all.heaviest();
  }

  /** Returns the exact number of rows. */
  public long rows() {
    return rows;
  }

  /** Returns the number of distinct keys, null among them, with a standard error of 0.6%. */
  public long distinct() {
    return distinct;
  }

  /**
   * Returns the keys with about 0.5% of the rows or more, the heaviest first; none above 1% is
   * missed.
   */
  public List<HeavyKey> heaviest() {
    return heaviest.stream()
        .map(key -> new HeavyKey(key.name().text(), key.rows(), key.errorRows()))
        .toList();
  }

  Map<Long, Double> sharesByHash(List<String> keys) {
    if (keys.size() != columns) {
      throw new IllegalArgumentException(
          "the statistics are of %d key columns, but the hash has %s".formatted(columns, keys));
    }
    return heaviest.stream()
        .collect(Collectors.toMap(FrequentKeys.Count::hash, key -> (double) key.rows() / rows));
  }
}
