package dev.dovetail.profile.page.internal;

import dev.dovetail.profile.Finding;
import dev.dovetail.profile.OperationProfile;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.RunData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Operations by name, longest first, each of which opens to show its own figures. */
final class OperationList {
  private static final int MOST_RANK_ROWS = 8;

  /** Heat maps of single operations stop at this many cells in all, to keep the page light. */
  private static final int MOST_CELLS = 10_000;

  private OperationList() {}

  static void draw(
      Html html,
      List<OperationProfile> operations,
      boolean withWindow,
      List<Integer> missingRanks) {
    int cells = 0;
    boolean first = !withWindow;
    Comparator<OperationProfile> longestFirst =
        Comparator.comparingDouble(OperationProfile::slowestSeconds).reversed();
    for (OperationProfile operation : operations.stream().sorted(longestFirst).toList()) {
      List<Finding> findings = operation.findings();
      long[][] traffic = operation.trafficBytes();
      long bytes = RunData.total(traffic);
      html.open("details", "class", "operation", first ? "open" : "data-closed", "");
      first = false;
      html.open("summary")
          .text((withWindow ? "window " + operation.window() + ": " : "") + operation.kind() + " ");
      html.element("strong", operation.name(), "class", "name");
      html.text(
          ": %s, %s, %s "
              .formatted(
                  Wording.count(operation.calls(), "call"),
                  Wording.seconds(operation.slowestSeconds()),
                  Wording.bytes((double) bytes)));
      if (operation.failures() > 0) {
        html.element("span", Wording.number(operation.failures()) + " failed ", "class", "bad");
      }
      findings.stream()
          .limit(1)
          .forEach(
              f -> html.element("span", f.kind().label() + ": rank " + f.rank(), "class", "kind"));
      html.close();
      if (!operation.callSite().isEmpty()) {
        html.open("p").text("Started at ").element("code", operation.callSite()).close();
      }
      findings.stream()
          .limit(3)
          .forEach(f -> html.element("p", RunSections.sentence(f.text()) + " " + f.evidence()));
      html.open("div", "class", "columns");
      ranks(html, operation);
      if (bytes > 0) {
        SizeChart.draw(html, "Chunk sizes", operation.chunkSizes());
        partitions(html, operation);
        patterns(html, operation);
        cells += traffic.length * traffic.length;
        if ((withWindow || operations.size() > 1) && cells <= MOST_CELLS) {
          new HeatMap(traffic, missingRanks)
              .draw(html.open("div").element("h3", "Traffic"), Set.of());
          html.close();
        }
      }
      html.close().close();
    }
  }

  private static void ranks(Html html, OperationProfile operation) {
    double[] late = operation.lateSeconds();
    double[] seconds = operation.seconds();
    double[] waiting = operation.waitingSeconds();
    boolean all = late.length <= MOST_RANK_ROWS;
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("rank", "began late", "duration", "waiting"));
    IntStream.range(0, late.length)
        .boxed()
        .sorted(Comparator.comparingDouble(rank -> all ? rank : -late[rank]))
        .limit(MOST_RANK_ROWS)
        .forEach(
            rank ->
                rows.add(
                    List.of(
                        rank.toString(),
                        Wording.seconds(late[rank]),
                        Wording.seconds(seconds[rank]),
                        Wording.seconds(waiting[rank]))));
    html.open("div").element("h3", all ? "By rank" : "The ranks that began latest").table(rows);
    html.element(
        "p", "Longest call: " + Wording.seconds(operation.longestSeconds()), "class", "note");
    html.close();
  }

  private static void partitions(Html html, OperationProfile operation) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("partition", "rank", "most in a call"));
    for (OperationProfile.Partition partition : operation.largestPartitions()) {
      rows.add(
          List.of(
              Integer.toString(partition.partition()),
              Integer.toString(partition.rank()),
              Wording.bytes((double) partition.bytes())));
    }
    if (rows.size() > 1) {
      html.open("div").element("h3", "Largest partitions").table(rows).close();
    }
  }

  private static void patterns(Html html, OperationProfile operation) {
    html.open("div").element("h3", "Patterns");
    operation.patterns().forEach(pattern -> html.element("p", pattern));
    html.element("p", Wording.percent(operation.sparsity()) + " of the pairs exchanged nothing");
    html.close();
  }
}
