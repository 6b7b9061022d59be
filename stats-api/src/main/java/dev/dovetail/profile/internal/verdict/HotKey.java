package dev.dovetail.profile.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.KeyRows;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.RankTotals;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.trace.WindowData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A key whose rows alone overload the rank that owns it. */
public record HotKey(String operation, String text, int rank, double share) {
  /** Its rank must have received this many times the mean. */
  private static final double LEAST_OVER_MEAN = 1.25;

  /** A key with fewer rows costs no time worth a mention. */
  private static final long LEAST_ROWS = 1_000;

  private static final int MAX_LISTED = 5;
  private static final double LEAST_LISTED_SHARE = 0.01;

  /** Returns the keys that the ranks reported, by the name of the operation. */
  private static Map<String, KeyRows> reported(RunData run) {
    Map<String, List<KeyRows>> parts = new LinkedHashMap<>();
    for (WindowData window : run.windows().values()) {
      for (OperationAggregate aggregate : window.aggregates()) {
        if (aggregate.keys().rows() > 0) {
          parts.computeIfAbsent(aggregate.name(), any -> new ArrayList<>()).add(aggregate.keys());
        }
      }
    }
    Map<String, KeyRows> sums = new LinkedHashMap<>();
    parts.forEach((name, ofRanks) -> sums.put(name, KeyRows.sum(ofRanks)));
    return sums;
  }

  /**
   * Returns the keys that explain half of what their rank had beyond the mean, the heaviest first.
   */
  public static List<HotKey> of(RunData run) {
    List<HotKey> hot = new ArrayList<>();
    reported(run)
        .forEach(
            (name, keys) -> {
              RankTotals totals = run.totals(name);
              double all =
                  IntStream.range(0, run.rankCount())
                      .mapToDouble(rank -> totals.load(rank, false))
                      .sum();
              double mean = 1.0 / run.rankCount();
              for (KeyRows.Key key : keys.keys()) {
                double load = key.owner() < 0 ? 0 : totals.load(key.owner(), false) / all;
                if (key.rows() >= LEAST_ROWS
                    && load >= LEAST_OVER_MEAN * mean
                    && keys.share(key) >= (load - mean) / 2) {
                  hot.add(new HotKey(name, key.text(), key.owner(), keys.share(key)));
                }
              }
            });
    hot.sort(Comparator.comparingDouble(key -> -key.share));
    return hot;
  }

  /** Returns a line for each operation with a key of 1% or more. */
  public static List<String> listing(RunData run) {
    List<String> lines = new ArrayList<>();
    reported(run)
        .forEach(
            (name, keys) -> {
              String heaviest =
                  keys.keys().stream()
                      .filter(key -> keys.share(key) >= LEAST_LISTED_SHARE)
                      .limit(MAX_LISTED)
                      .map(key -> key.text() + " (" + Wording.percent(keys.share(key)) + ")")
                      .collect(Collectors.joining("; "));
              if (!heaviest.isEmpty()) {
                lines.add(Wording.printable("Heaviest keys of \"" + name + "\": " + heaviest));
              }
            });
    return lines;
  }

  public String words() {
    return "key %s is %s of the rows".formatted(Wording.printable(text), Wording.percent(share));
  }
}
