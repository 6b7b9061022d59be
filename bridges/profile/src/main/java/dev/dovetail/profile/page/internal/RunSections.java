package dev.dovetail.profile.page.internal;

import dev.dovetail.profile.Finding;
import dev.dovetail.profile.OperationProfile;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.flight.FlightComparison;
import dev.dovetail.profile.internal.replay.Replay;
import dev.dovetail.profile.internal.text.RunText;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.FlightData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.view.ReportData;
import dev.dovetail.stats.internal.Catalogue;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sections of a run's page. */
public final class RunSections {
  private static final int MOST_OPEN_FINDINGS = 3;
  private static final int MOST_OPEN_RANKS = 12;
  private static final double LONG_WAIT_SECONDS = 2;

  private final Html html;
  private final RunReport run;
  private final RunData data;
  private final @Nullable Replay replay;
  private final Set<Integer> blamed;
  private final TimeAxis axis;

  /** The critical path needs the traces in the data, and a second replay. */
  public RunSections(Html html, RunReport run, RunData data, boolean withPath) {
    this(html, run, data, withPath ? ReportData.replay(run, data) : null);
  }

  private RunSections(Html html, RunReport run, RunData data, @Nullable Replay replay) {
    this.html = html;
    this.run = run;
    this.data = data;
    this.replay = replay;
    this.blamed =
        run.findings().stream()
            .limit(MOST_OPEN_FINDINGS)
            .map(Finding::rank)
            .collect(Collectors.toSet());
    this.axis = new TimeAxis(data, blamed);
  }

  public static void drawAll(Html html, RunReport run) {
    RunData data = ReportData.of(run);
    html.element("p", RunText.summary(data), "class", "note");
    new RunSections(html, run, data, true).all();
  }

  /** Returns the same sections, to be drawn elsewhere. */
  public RunSections into(Html other) {
    return new RunSections(other, run, data, replay);
  }

  public void repairs() {
    if (replay != null) {
      html.section(
          "repairs",
          "Where the time went",
          "On the critical path, which decided the run's length. Times after repairs are predictions.");
      RepairChart.draw(html, run, replay.path());
      html.close();
    }
  }

  public void queries() {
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
  }

  public void traffic() {
    html.section(
        "traffic",
        "Traffic",
        "Rows send, columns receive. The diagonal stayed local."
            + (run.missingRanks().isEmpty()
                ? ""
                : " What no rank with a report saw is unknown, and marked ?."));
    new HeatMap(run.trafficBytes(), run.missingRanks()).draw(html, blamed);
    html.close();
  }

  public void timeline() {
    if (!axis.lanes().isEmpty()) {
      html.open("section", "id", "timeline").element("h2", "Timeline");
      TimelineChart.draw(html, axis, blamed, replay == null ? List.of() : replay.path().pieces());
      noteUndrawnRanks();
      html.close();
    }
  }

  private void all() {
    waitingNow();
    verdict();
    if (run.ranks().isEmpty()) {
      return;
    }
    repairs();
    queries();
    html.open("div", "class", "columns");
    traffic();
    ranks();
    html.close();
    timeline();
    if (!axis.lanes().isEmpty() && !data.isQuery()) {
      html.open("section", "id", "memory").element("h2", "Memory in use");
      MemoryChart.draw(html, axis);
      html.close();
    }
    List<OperationProfile> operations = run.operations();
    sizes(html, run, operations);
    if (!operations.isEmpty()) {
      html.section("operations", "Operations", "Calls of one name are added up. Longest first.");
      OperationList.draw(html, operations, false, run.missingRanks());
      html.close();
    }
    List<OperationProfile> earlier = run.earlierOperations();
    if (!earlier.isEmpty()) {
      html.section("earlier", "Earlier windows", "Operations before the last clear or reset.");
      OperationList.draw(html, earlier, true, run.missingRanks());
      html.close();
    }
    html.section(
        "statistics",
        "Statistics",
        (data.isQuery() ? "The query's share." : "The last window.")
            + " Rank numbers are in brackets, and statistics that stayed at zero are left out.");
    StatisticsTable.draw(html, run.ranks());
    if (data.isQuery()) {
      return;
    }
    html.close().open("section", "id", "flight").element("h2", "Flight recorder");
    html.open("details").element("summary", "Each rank's latest operations");
    html.element("pre", run.flightReport());
  }

  /** The verdict is of calls that have ended, so a wait that still lasts goes above it. */
  private void waitingNow() {
    data.ranks().stream()
        .flatMap(rank -> rank.flights().stream())
        .filter(
            flight ->
                flight.state() == FlightData.State.RUNNING
                    && flight.detail().isEmpty()
                    && !flight.waitingFor().isEmpty()
                    && flight.seconds() >= LONG_WAIT_SECONDS)
        .max(Comparator.comparingDouble(FlightData::seconds))
        .ifPresent(
            flight ->
                html.open("section", "id", "now", "class", "verdict slow")
                    .element(
                        "p",
                        "%s \"%s\" has been open for %s, and still waits for %s."
                            .formatted(
                                capital(flight.kind()),
                                flight.name(),
                                Wording.seconds(flight.seconds()),
                                Wording.ranks(flight.waitingFor())),
                        "class",
                        "headline")
                    .close());
  }

  /** Only a run whose time is accounted for is shown as healthy. */
  public void verdict() {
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
      html.finding(
          i == 0 && !ownHeadline,
          finding.kind().label(),
          finding.text(),
          finding.evidence(),
          finding.advice());
    }
    if (findings.size() > MOST_OPEN_FINDINGS) {
      html.close();
    }
    html.close();
  }

  /** A rank without a lane may be the one that the others waited for. */
  private void noteUndrawnRanks() {
    Set<Integer> drawn =
        axis.lanes().stream().map(lane -> lane.report().rank()).collect(Collectors.toSet());
    List<Integer> others =
        IntStream.range(0, run.rankCount()).filter(rank -> !drawn.contains(rank)).boxed().toList();
    if (axis.isSample()) {
      html.element(
          "p",
          "Drawn: "
              + drawn.size()
              + " of "
              + Wording.count(run.rankCount(), "rank")
              + ", evenly spaced, and those that the verdict names.",
          "class",
          "note");
    } else if (!others.isEmpty()) {
      String why = ", which began no operation in this window or left no report.";
      html.element("p", "Not drawn: " + Wording.ranks(others) + why, "class", "note");
    }
  }

  private void ranks() {
    double error = run.clockErrorSeconds();
    String within = error == 0 ? "" : ", to within " + Wording.seconds(error) + " a call";
    html.section("ranks", "Ranks", "Late: began after the first rank" + within + ".");
    if (run.ranks().size() > MOST_OPEN_RANKS) {
      html.element("h3", "The " + MOST_OPEN_RANKS + " that began latest").table(latestRanks(data));
      html.open("details").element("summary", "All " + run.ranks().size() + " ranks");
      allRanks(html, data);
      html.close();
    } else {
      allRanks(html, data);
    }
    html.close();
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

  public static String headline(RunReport run) {
    return sentence(run.headline().replaceFirst("^none, ", "no verdict, "));
  }

  public static String sentence(String text) {
    return capital(text) + (text.endsWith(".") ? "" : ".");
  }

  private static String capital(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }
}
