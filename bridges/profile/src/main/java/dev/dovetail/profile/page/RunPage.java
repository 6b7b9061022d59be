package dev.dovetail.profile.page;

import dev.dovetail.profile.Finding;
import dev.dovetail.profile.OperationProfile;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.flight.FlightComparison;
import dev.dovetail.profile.internal.format.AtomicFile;
import dev.dovetail.profile.internal.replay.Replay;
import dev.dovetail.profile.internal.text.RunText;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.view.ReportData;
import dev.dovetail.stats.internal.Catalogue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run as one page, which has no script and loads nothing. Any thread may call it. */
public final class RunPage {
  private static final int MOST_OPEN_FINDINGS = 3;
  private static final int MOST_OPEN_RANKS = 12;

  private RunPage() {}

  /** Saves the page, whole or not at all. */
  public static void write(RunReport run, String title, Path file) throws IOException {
    AtomicFile.write(file, html(run, title));
  }

  /** Returns the page. The title and all names in the run are shown as text. */
  public static String html(RunReport run, String title) {
    RunData data = ReportData.of(run);
    Html html = new Html(title).element("p", RunText.summary(data), "class", "note");
    Replay replay = ReportData.replay(run, data);
    verdict(html, run, data, replay);
    if (run.ranks().isEmpty()) {
      return html.finish();
    }
    if (replay != null) {
      html.section(
          "repairs",
          "Where the time went",
          "On the critical path, which decided the run's length. Times after repairs are predictions.");
      RepairChart.draw(html, run, replay.path());
      html.close();
    }
    List<RunReport> queries = run.queries();
    if (data.isQuery()) {
      html.section(
          "operators", "Operators", "Spans and operations of one name are added up on each rank.");
      OperatorSection.draw(html, run, data);
      html.close();
    } else if (!queries.isEmpty()) {
      html.section(
          "queries",
          "Queries",
          "Those that were running, the latest and the slowest. Longest first.");
      OperatorSection.drawList(html, queries);
      html.close();
    }
    Set<Integer> blamed =
        run.findings().stream()
            .limit(MOST_OPEN_FINDINGS)
            .map(Finding::rank)
            .collect(Collectors.toSet());
    traffic(html, run, data, blamed);
    TimeAxis axis = new TimeAxis(data);
    if (!axis.lanes().isEmpty()) {
      html.open("section", "id", "timeline").element("h2", "Timeline");
      TimelineChart.draw(html, axis, blamed, replay == null ? List.of() : replay.path().pieces());
      noteUndrawnRanks(html, run, axis);
      html.close();
    }
    if (!axis.lanes().isEmpty() && !data.isQuery()) {
      html.open("section", "id", "memory").element("h2", "Memory in use");
      MemoryChart.draw(html, axis);
      html.close();
    }
    List<OperationProfile> operations = run.operations();
    sizes(html, run, operations);
    if (!operations.isEmpty()) {
      html.section("operations", "Operations", "Calls of one name are folded. Longest first.");
      OperationList.draw(html, operations, false);
      html.close();
    }
    List<OperationProfile> earlier = run.earlierOperations();
    if (!earlier.isEmpty()) {
      html.section("earlier", "Earlier windows", "Operations before the last clear or reset.");
      OperationList.draw(html, earlier, true);
      html.close();
    }
    html.section(
        "statistics",
        "Statistics",
        (data.isQuery() ? "The query's share." : "The last window.")
            + " Rank numbers are in brackets, and statistics that stayed at zero are left out.");
    StatisticsTable.draw(html, run.ranks());
    if (data.isQuery()) {
      return html.finish();
    }
    html.close().open("section", "id", "flight").element("h2", "Flight recorder");
    html.open("details").element("summary", "Each rank's latest operations");
    return html.element("pre", run.flightReport()).finish();
  }

  /** Only a run whose time is accounted for is shown as healthy. */
  private static void verdict(Html html, RunReport run, RunData data, @Nullable Replay replay) {
    List<Finding> findings = run.findings();
    boolean failed = run.error().isPresent();
    boolean slow =
        !findings.isEmpty()
            || (replay != null && (replay.isImbalanced() || replay.idleRank().isPresent()))
            || run.earlierOperations().stream()
                .flatMap(operation -> operation.findings().stream())
                .anyMatch(finding -> finding.seconds() > run.seconds());
    String style = failed ? "failed" : slow ? "slow" : replay == null ? "unknown" : "healthy";
    html.open("section", "id", "verdict", "class", "verdict " + style);
    boolean ownHeadline = findings.isEmpty() || !run.headline().equals(findings.get(0).text());
    if (ownHeadline) {
      html.element("p", headline(run), "class", "headline");
    }
    if (failed) {
      List<String> divergence = FlightComparison.divergence(data);
      if (!divergence.isEmpty()) {
        html.element("pre", String.join("\n", divergence));
      }
    }
    for (int i = 0; i < findings.size(); i++) {
      if (i == MOST_OPEN_FINDINGS) {
        html.open("details")
            .element("summary", Wording.count(findings.size() - i, "lesser finding"));
      }
      Finding finding = findings.get(i);
      html.open("div", "class", "finding")
          .open("p", "class", i == 0 && !ownHeadline ? "headline" : "");
      html.element("span", finding.kind().label(), "class", "kind");
      html.text(" " + sentence(finding.text())).close().element("p", finding.evidence());
      html.open("p").element("strong", "Try: ").text(finding.advice()).close().close();
    }
    if (findings.size() > MOST_OPEN_FINDINGS) {
      html.close();
    }
    html.close();
  }

  /** A rank without a lane may be the one that the others waited for. */
  private static void noteUndrawnRanks(Html html, RunReport run, TimeAxis axis) {
    Set<Integer> drawn =
        axis.lanes().stream().map(lane -> lane.report().rank()).collect(Collectors.toSet());
    List<Integer> others =
        IntStream.range(0, run.rankCount()).filter(rank -> !drawn.contains(rank)).boxed().toList();
    if (!others.isEmpty()) {
      String why = ", which began no operation in this window or left no report.";
      html.element("p", "Not drawn: " + Wording.ranks(others) + why, "class", "note");
    }
  }

  private static void traffic(Html html, RunReport run, RunData data, Set<Integer> blamed) {
    html.open("div", "class", "columns");
    html.section("traffic", "Traffic", "Rows send, columns receive. The diagonal stayed local.");
    new HeatMap(run.trafficBytes()).draw(html, blamed);
    double error = run.clockErrorSeconds();
    String within = error == 0 ? "" : ", to within " + Wording.seconds(error) + " a call";
    html.close().section("ranks", "Ranks", "Late: began after the first rank" + within + ".");
    if (run.ranks().size() > MOST_OPEN_RANKS) {
      html.element("h3", "The " + MOST_OPEN_RANKS + " that began latest").table(latestRanks(data));
      html.open("details").element("summary", "All " + run.ranks().size() + " ranks");
      allRanks(html, data);
      html.close();
    } else {
      allRanks(html, data);
    }
    html.close().close();
  }

  private static void allRanks(Html html, RunData run) {
    html.table(RunText.rankTable(run));
    if (!run.isQuery()) {
      html.element("p", RunText.MEMORY_NOTE, "class", "note");
    }
  }

  /** Returns the first columns of the ranks' table, for the ranks that began latest. */
  private static List<List<String>> latestRanks(RunData run) {
    List<List<String>> table = RunText.rankTable(run);
    double[] late = run.lateSeconds();
    Stream<List<String>> latest =
        IntStream.range(0, run.ranks().size())
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -late[run.ranks().get(i).rank()]))
            .limit(MOST_OPEN_RANKS)
            .map(i -> table.get(i + 1));
    return Stream.concat(Stream.of(table.get(0)), latest).map(row -> row.subList(0, 5)).toList();
  }

  private static void sizes(Html html, RunReport run, List<OperationProfile> operations) {
    SortedMap<Long, Long> chunks = new TreeMap<>();
    operations.forEach(o -> o.chunkSizes().forEach((size, n) -> chunks.merge(size, n, Long::sum)));
    SortedMap<Long, Long> partitions = new TreeMap<>();
    for (RankReport rank : run.ranks()) {
      rank.window()
          .find(Catalogue.SHUFFLE_PARTITION_SIZE.name())
          .ifPresent(
              s ->
                  s.buckets()
                      .forEach((size, n) -> partitions.merge(powerOfTwo(size), n, Long::sum)));
    }
    if (!chunks.isEmpty()) {
      html.section("sizes", "Sizes", "Payload bytes, over all operations.");
      SizeChart.draw(html.open("div", "class", "columns"), "Chunks", chunks);
      SizeChart.draw(html, "Shuffle partitions", partitions);
      html.close().close();
    }
  }

  private static long powerOfTwo(long atLeast) {
    return atLeast <= 1 ? 1 : Long.highestOneBit(atLeast - 1) * 2;
  }

  static String headline(RunReport run) {
    return sentence(run.headline().replaceFirst("^none, ", "no verdict, "));
  }

  static String sentence(String text) {
    return Character.toUpperCase(text.charAt(0))
        + text.substring(1)
        + (text.endsWith(".") ? "" : ".");
  }
}
