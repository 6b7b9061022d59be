package dev.dovetail.stats;

import java.util.List;

/**
 * A line of the text report that shows a group of statistics together, in place of their own lines.
 * Immutable, so any thread may use it; it travels with snapshots.
 *
 * @param title what the line is called
 * @param format how the line is worked out
 * @param statistics the names of the statistics, in the order that the format asks for
 */
public record ReportEntry(String title, Format format, List<String> statistics) {
  /** How a line is worked out. */
  public enum Format {
    /** The sum of each statistic as a bare number. */
    PLAIN(1, 64),
    /** The sum of each statistic as a size. */
    BYTES(1, 64),
    /** The sum of each statistic, which is in nanoseconds, as a duration. */
    DURATION(1, 64),
    /** One statistic that records 1 for a hit and 0 for a miss, or two: hits, then misses. */
    HIT_RATE(1, 2),
    /** Two statistics: bytes, then the nanoseconds they took. */
    THROUGHPUT(2, 2);

    private final int fewest;
    private final int most;

    Format(int fewest, int most) {
      this.fewest = fewest;
      this.most = most;
    }
  }

  /** Refuses a number of statistics that the format cannot show. */
  public ReportEntry {
    UserText.requireName("a report entry's title", title);
    statistics = List.copyOf(statistics);
    statistics.forEach(name -> UserText.requireName("a statistic's name", name));
    if (statistics.size() < format.fewest || statistics.size() > format.most) {
      String wanted = format.fewest + (format.most > format.fewest ? " to " + format.most : "");
      throw new IllegalArgumentException(
          "report entry %s needs %s statistics, not %s"
              .formatted(UserText.quote(title), wanted, statistics.size()));
    }
  }

  public static ReportEntry of(String title, Format format, String... statistics) {
    return new ReportEntry(title, format, List.of(statistics));
  }
}
