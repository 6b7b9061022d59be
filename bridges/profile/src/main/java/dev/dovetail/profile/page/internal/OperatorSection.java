package dev.dovetail.profile.page.internal;

import dev.dovetail.profile.Finding;
import dev.dovetail.profile.QueryProfile;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.text.QueryText;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.MergedOperator;
import dev.dovetail.profile.internal.trace.OperatorData;
import dev.dovetail.profile.internal.trace.QueryData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.trace.SpanData;
import dev.dovetail.profile.internal.view.ReportData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** A query's operator tree with its spans over time, and the list of a run's queries. */
final class OperatorSection {
  private static final int MOST_QUERIES = 24;
  private static final int MOST_RANKS = 8;
  private static final int MOST_ROWS = 8;
  private static final int ROW = 16;

  private OperatorSection() {}

  static void draw(Html html, RunReport run, RunData data) {
    html.open("div", "class", "operators").table(QueryText.table(MergedOperator.of(data))).close();
    Set<Integer> blamed = run.findings().stream().map(Finding::rank).collect(Collectors.toSet());
    List<RankData> drawn =
        data.ranks().stream()
            .sorted(Comparator.comparing(rank -> !blamed.contains(rank.rank())))
            .limit(MOST_RANKS)
            .sorted(Comparator.comparingInt(RankData::rank))
            .toList();
    drawSpans(html, data, drawn, blamed);
    long dropped = run.query().orElseThrow().droppedSpans();
    if (dropped > 0 || drawn.size() < data.ranks().size()) {
      html.element(
          "p",
          "Not drawn: %s and %s."
              .formatted(
                  Wording.count(dropped, "later span"),
                  Wording.count(data.ranks().size() - drawn.size(), "rank")),
          "class",
          "note");
    }
  }

  static void drawList(Html html, List<RunReport> queries) {
    boolean first = true;
    for (RunReport run :
        queries.stream()
            .sorted(Comparator.comparingDouble(RunReport::seconds).reversed())
            .limit(MOST_QUERIES)
            .toList()) {
      QueryProfile query = run.query().orElseThrow();
      html.open("details", "class", "operation", first ? "open" : "data-closed", "");
      first = false;
      html.open("summary").element("strong", query.name(), "class", "name");
      html.text(": " + Wording.seconds(run.seconds()) + (query.isRunning() ? " so far " : " "));
      run.error().ifPresent(failure -> html.element("span", "failed", "class", "bad"));
      html.close().element("p", RunSections.headline(run));
      draw(html, run, ReportData.of(run));
      html.close();
    }
  }

  private static void drawSpans(
      Html html, RunData data, List<RankData> ranks, Set<Integer> blamed) {
    TimeAxis axis = new TimeAxis(data, blamed);
    int allRows = ranks.stream().mapToInt(rank -> rowCount(rows(rank))).sum();
    html.svg(TimeAxis.WIDTH, allRows * ROW + 6 * ranks.size() + 24, "Each rank's spans over time");
    int top = 2;
    for (RankData rank : ranks) {
      TimeAxis.labelRank(html, rank.rank(), top + 12, blamed.contains(rank.rank()));
      QueryData query = Objects.requireNonNull(rank.query());
      int[] rows = rows(rank);
      for (int i = 1; i < rows.length; i++) {
        SpanData span = query.spans().get(i);
        long start = data.commonTime(rank, span.start());
        drawSpan(
            html,
            query.operators().get(span.operator()),
            span,
            axis.x(start),
            axis.x(start + span.nanos()),
            top + (rows[i] - 1) * ROW);
      }
      top += rowCount(rows) * ROW + 6;
    }
    axis.draw(html, top);
    html.close();
  }

  private static void drawSpan(
      Html html, OperatorData operator, SpanData span, double left, double right, int top) {
    if (right - left < 0.5) {
      return;
    }
    String label = QueryText.label(operator.kind(), operator.name());
    html.open("g").element("title", label + ", " + Wording.nanos((double) span.nanos()));
    html.element(
        "rect",
        "",
        "class",
        "span " + (operator.isOperation() ? "waiting" : "outside"),
        "x",
        left,
        "y",
        top,
        "width",
        right - left,
        "height",
        ROW - 1);
    if (right - left > 6.5 * label.length() + 6) {
      html.label(label, left + 3, top + 11.5, "start");
    }
    html.close();
  }

  private static int rowCount(int[] rows) {
    return Math.max(1, Arrays.stream(rows).max().orElse(0));
  }

  /** Puts each span into the first free row below its parent's. */
  private static int[] rows(RankData rank) {
    List<SpanData> spans = Objects.requireNonNull(rank.query()).spans();
    int[] rows = new int[spans.size()];
    long[] busyUntil = new long[MOST_ROWS + 1];
    for (int i = 1; i < rows.length; i++) {
      long start = spans.get(i).start() - spans.get(0).start();
      int row = Math.min(MOST_ROWS, rows[spans.get(i).parent()] + 1);
      while (row < MOST_ROWS && busyUntil[row] > start) {
        row++;
      }
      busyUntil[row] = start + spans.get(i).nanos();
      rows[i] = row;
    }
    return rows;
  }
}
