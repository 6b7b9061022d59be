package dev.dovetail.profile.internal.text;

import dev.dovetail.profile.internal.trace.LinkFigures;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.internal.Catalogue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The summary line and the table of ranks, which the report, the page and the command share. */
public final class RunText {
  /** Goes with {@link #rankTable}, whose other columns are of the last window. */
  public static final String MEMORY_NOTE =
      "Peak and spilled count from the start; the peak includes reserved memory.";

  private RunText() {}

  /** Returns the run's size, time and throughput in one line. */
  public static String summary(RunData run) {
    long network = run.networkBytes();
    long local = RunData.total(run.trafficBytes()) - network;
    return "%s, %s, %s%s over the network%s, %s local%s"
        .formatted(
            Wording.count(run.rankCount(), "rank"),
            Wording.seconds(run.seconds()),
            run.missingRanks().isEmpty() ? "" : "at least ",
            Wording.bytes((double) network),
            run.seconds() > 0 ? " (" + Wording.bytes(network / run.seconds()) + "/s)" : "",
            Wording.bytes((double) local),
            run.rowsIn() + run.rowsOut() == 0
                ? ""
                : ", %s in, %s out"
                    .formatted(
                        Wording.count(run.rowsIn(), "row"), Wording.count(run.rowsOut(), "row")));
  }

  /** Returns a line on the transports and compression, unless all links are uncompressed TCP. */
  public static Optional<String> links(RunData run) {
    List<String> transports =
        run.ranks().stream().flatMap(LinkFigures::transports).distinct().sorted().toList();
    long input = total(run, Catalogue.COMPRESSION_INPUT);
    if (input == 0 && transports.stream().allMatch("tcp"::equals)) {
      return Optional.empty();
    }
    return Optional.of(
        "links "
            + String.join(" and ", transports)
            + (input == 0
                ? ""
                : "; %s compressed to %s"
                    .formatted(
                        Wording.bytes((double) input),
                        Wording.bytes((double) total(run, Catalogue.COMPRESSION_OUTPUT)))));
  }

  private static long total(RunData run, Metric metric) {
    return run.ranks().stream().mapToLong(rank -> LinkFigures.sum(rank.window(), metric)).sum();
  }

  /** Returns a header and then one row for each rank that reported. */
  public static List<List<String>> rankTable(RunData run) {
    long[][] traffic = run.trafficBytes();
    double[] late = run.lateSeconds();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("rank", "sent", "received", "kept", "late", "peak", "limit", "spilled"));
    for (RankData report : run.ranks()) {
      int rank = report.rank();
      long kept = traffic[rank][rank];
      long sent = Arrays.stream(traffic[rank]).sum() - kept;
      long received = Arrays.stream(traffic).mapToLong(row -> row[rank]).sum() - kept;
      rows.add(
          List.of(
              Integer.toString(rank),
              Wording.bytes((double) sent),
              Wording.bytes((double) received),
              Wording.bytes((double) kept),
              Wording.seconds(late[rank]),
              Wording.bytes((double) report.memory().peakBytes()),
              Wording.bytes((double) report.memory().limitBytes()),
              Wording.bytes((double) report.memory().spilledBytes())));
    }
    return rows;
  }

  /** Returns {@link #rankTable} in aligned columns, with its note. */
  public static String ranks(RunData run) {
    return String.join("\n", aligned(rankTable(run), 0))
        + (run.isQuery() ? "" : "\n  " + MEMORY_NOTE);
  }

  /** Aligns so many columns to the left, and the rest to the right. */
  public static List<String> aligned(List<List<String>> rows, int left) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String padding = " ".repeat(widths[column] - row.get(column).length());
        line.append("  ")
            .append(column < left ? row.get(column) + padding : padding + row.get(column));
      }
      lines.add(line.toString());
    }
    return lines;
  }
}
