package dev.dovetail.sparklog.internal.output;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.page.internal.HeatMap;
import dev.dovetail.profile.page.internal.Html;
import dev.dovetail.profile.page.internal.RepairChart;
import dev.dovetail.profile.page.internal.RunSections;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.model.Traffic;
import dev.dovetail.sparklog.internal.verdict.SparkFinding;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.sparklog.internal.verdict.TimeUse;
import dev.dovetail.sparklog.internal.verdict.Verdict;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** The report as one page, which has no script and loads nothing. */
public final class SparkPage {
  private static final int OPEN_QUERIES = 3;
  private static final int MOST_LISTED = 200;
  private static final int MOST_SHUFFLES = 4;

  private final Html html;

  private SparkPage(Html html) {
    this.html = html;
  }

  public static String html(SparkReport report) {
    Html html = new Html(SparkText.title(report.application()));
    html.element("p", SparkText.summary(report), "class", "note");
    report.notes().forEach(note -> html.element("p", note, "class", "bad"));
    SparkPage page = new SparkPage(html);
    for (int i = 0; i < report.details().size(); i++) {
      page.query(report.details().get(i), i < OPEN_QUERIES);
    }
    page.list(report);
    return html.finish();
  }

  private void query(SparkReport.Detail detail, boolean open) {
    Verdict verdict = detail.verdict();
    SparkQuery query = detail.query();
    html.open("section", "id", query.info().noun() + "-" + query.info().id());
    if (open) {
      html.element("h2", SparkText.title(query.info()));
    } else {
      html.open("details", "class", "operation")
          .element(
              "summary",
              SparkText.title(query.info()) + " (" + SparkText.words(verdict.health()) + ")");
    }
    verdict(verdict);
    html.element("h3", "Where the time went");
    RepairChart.draw(
        html,
        query.info().millis() / 1e3,
        verdict.uses().entrySet().stream()
            .map(
                use ->
                    new RepairChart.Part(style(use.getKey()), use.getKey().words, use.getValue()))
            .toList(),
        verdict.findings().stream()
            .map(
                finding ->
                    new RepairChart.Repaired(finding.cause().label(), finding.millisAfter() / 1e3))
            .toList());
    SparkText.scaling(verdict).ifPresent(text -> html.element("p", text));
    if (!query.stages().isEmpty()) {
      html.element("h3", "Timeline");
      QueryTimeline.draw(html, query, verdict.findings());
      stages(query);
      shuffles(query, verdict);
    }
    if (!open) {
      html.close();
    }
    html.close();
  }

  private void verdict(Verdict verdict) {
    html.open("div", "class", "verdict " + EnumLabels.of(verdict.health()));
    List<SparkFinding> findings = verdict.findings();
    boolean ownHeadline = findings.isEmpty() || !verdict.headline().equals(findings.get(0).text());
    if (ownHeadline) {
      html.element("p", RunSections.sentence(verdict.headline()), "class", "headline");
    }
    for (int i = 0; i < findings.size(); i++) {
      SparkFinding finding = findings.get(i);
      html.finding(
          i == 0 && !ownHeadline,
          finding.cause().label(),
          finding.text(),
          finding.evidence(),
          finding.advice());
    }
    html.close();
  }

  private static String style(TimeUse use) {
    return switch (use) {
      case TASKS -> "own-code";
      case GC -> "gc";
      case FETCH_WAIT -> "transfer";
      case SHUFFLE_WRITE -> "spill";
      case TASK_START -> "no-core";
      case FAILED_TASKS -> "paused";
      case NO_SLOT -> "waiting";
      case OTHER_QUERIES -> "untraced";
      case DRIVER -> "consumers";
    };
  }

  private void stages(SparkQuery query) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "stage",
            "node",
            "time",
            "tasks",
            "median",
            "longest",
            "input",
            "shuffle read",
            "shuffle write",
            "spilled"));
    for (Stage stage : QueryTimeline.longest(query)) {
      long[] millis = stage.tasks().stream().mapToLong(Task::millis).sorted().toArray();
      rows.add(
          List.of(
              stage.number(),
              stage.node(),
              SparkText.time((double) stage.millis()),
              Wording.number(millis.length),
              millis.length == 0 ? "" : SparkText.time((double) millis[(millis.length - 1) / 2]),
              millis.length == 0 ? "" : SparkText.time((double) millis[millis.length - 1]),
              bytes(stage, TaskMetrics::inputBytes),
              bytes(stage, TaskMetrics::shuffleReadBytes),
              bytes(stage, TaskMetrics::shuffleWriteBytes),
              bytes(stage, TaskMetrics::diskSpilledBytes)));
    }
    html.element("h3", "Stages").open("div", "class", "operators").table(rows).close();
  }

  private static String bytes(Stage stage, ToLongFunction<TaskMetrics> figure) {
    return Wording.bytes((double) stage.sum(figure));
  }

  private void shuffles(SparkQuery query, Verdict verdict) {
    List<Stage> readers =
        query.stages().stream()
            .filter(stage -> stage.sum(TaskMetrics::shuffleReadBytes) > 0)
            .sorted(Comparator.comparingLong(stage -> -stage.sum(TaskMetrics::shuffleReadBytes)))
            .limit(MOST_SHUFFLES)
            .toList();
    if (readers.isEmpty()) {
      return;
    }
    html.element("h3", "The largest shuffles")
        .element("p", "Executors in rows wrote, and those in columns read.", "class", "note");
    html.open("div", "class", "columns");
    for (Stage stage : readers) {
      for (Traffic traffic : stage.traffic()) {
        html.open("div", "class", "shuffle");
        html.element(
            "p",
            (traffic.writerStage() < 0 ? "Into" : "From stage " + traffic.writerStage() + " to")
                + " stage "
                + stage.number()
                + (traffic.estimated() ? ", estimated from totals" : ""));
        Set<Integer> blamed =
            verdict.findings().stream()
                .map(finding -> traffic.executors().indexOf(finding.executor()))
                .collect(Collectors.toSet());
        new HeatMap(traffic.bytes(), "executor", traffic.executors()).draw(html, blamed);
        html.close();
      }
    }
    html.close();
  }

  /** Lists those that have no section above. */
  private void list(SparkReport report) {
    Set<QueryInfo> drawn =
        report.details().stream().map(detail -> detail.query().info()).collect(Collectors.toSet());
    List<Verdict> rest =
        report.longestFirst().stream().filter(verdict -> !drawn.contains(verdict.query())).toList();
    if (drawn.isEmpty()) {
      html.element("p", "No query or job has begun.");
    } else if (!rest.isEmpty()) {
      html.section(
          "others",
          "Other queries and jobs",
          "The longest "
              + Math.min(MOST_LISTED, rest.size())
              + " of "
              + Wording.number(rest.size())
              + ".");
      html.open("table");
      for (Verdict verdict : rest.subList(0, Math.min(MOST_LISTED, rest.size()))) {
        html.open("tr")
            .element("td", SparkText.title(verdict.query()), "class", "text")
            .element("td", verdict.headline(), "class", "text")
            .close();
      }
    }
  }
}
