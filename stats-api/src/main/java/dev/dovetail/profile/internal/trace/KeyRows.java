package dev.dovetail.profile.internal.trace;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The heaviest keys that one or more ranks inserted under an operation's name. Immutable.
 *
 * @param rows all that they inserted
 * @param keys the heaviest first
 */
public record KeyRows(long rows, List<Key> keys) {
  public static final int MAX_KEYS = 32;
  public static final KeyRows NONE = new KeyRows(0, List.of());

  /** A key and the rank that received its rows, or -1 if that changed from call to call. */
  public record Key(String text, int owner, long rows) {}

  /** Adds up the rows of equal keys, and keeps the heaviest. */
  public static KeyRows sum(List<KeyRows> parts) {
    Map<String, Key> sums = new HashMap<>();
    parts.forEach(
        part ->
            part.keys.forEach(
                key ->
                    sums.merge(
                        key.text,
                        key,
                        (a, b) ->
                            new Key(a.text, a.owner == b.owner ? a.owner : -1, a.rows + b.rows))));
    return new KeyRows(
        parts.stream().mapToLong(KeyRows::rows).sum(),
        sums.values().stream()
            .sorted(Comparator.comparingLong((Key key) -> -key.rows).thenComparing(Key::text))
            .limit(MAX_KEYS)
            .toList());
  }

  public double share(Key key) {
    return Math.min(1, (double) key.rows / Math.max(1, rows));
  }
}
