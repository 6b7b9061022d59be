package dev.dovetail.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.page.internal.Html;
import dev.dovetail.profile.page.internal.RunSections;
import dev.dovetail.stats.internal.EnumLabels;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The live page. Its script fetches it again each second, and replaces the parts that have changed.
 */
final class JobPage {
  private static final String STYLE = Html.read(JobPage.class.getResourceAsStream("monitor.css"));
  private static final String SCRIPT = Html.read(JobPage.class.getResourceAsStream("monitor.js"));

  private final Html html = new Html("Dovetail monitor", STYLE, SCRIPT);

  private JobPage() {
    html.element(
        "p",
        "The monitor does not answer, so this page is out of date.",
        "id",
        "offline",
        "class",
        "bad",
        "hidden",
        "");
  }

  static String waiting() {
    JobPage page = new JobPage();
    page.part("jobs").close();
    page.part("now")
        .open("section", "id", "now", "class", "verdict")
        .element("p", "No rank has reported yet.", "class", "headline")
        .close()
        .close();
    Stream.of("age", "verdict", "ranks", "queries", "charts")
        .forEach(name -> page.part(name).close());
    return page.html.finish();
  }

  /**
   * Returns a job's page.
   *
   * @param analysisAge in nanoseconds
   * @param have the number of the analysis that the browser shows, whose parts are then left out
   */
  static String of(
      JobState job,
      List<JobState> all,
      @Nullable JobAnalysis analysis,
      long analysisAge,
      String have,
      boolean allRanks) {
    JobPage page = new JobPage();
    boolean known = analysis != null && have.equals(Long.toString(analysis.number()));
    page.jobs(job, all);
    page.now(job);
    page.part("age")
        .element(
            "h2",
            JobWording.verdictTitle(job),
            "data-analysis",
            analysis == null ? 0 : analysis.number());
    page.html
        .element(
            "p",
            analysis == null
                ? "Collecting the ranks' reports."
                : analysis.summary()
                    + (job.isOver()
                        ? "."
                        : "; from reports of "
                            + Math.round(analysisAge / 1e9)
                            + " s ago. A wait that still lasts is not in it."),
            "class",
            "note")
        .close();
    if (!known) {
      page.part("verdict").add(analysis == null ? new Html() : analysis.verdict()).close();
    }
    page.ranks(job, allRanks);
    page.queries(job);
    if (!known) {
      page.part("charts").add(analysis == null ? new Html() : analysis.charts()).close();
    }
    return page.html.finish();
  }

  private Html part(String name) {
    return html.open("div", "data-part", name);
  }

  private void jobs(JobState job, List<JobState> all) {
    part("jobs").open("p", "class", "note").text("Job ").element("strong", job.name, "id", "job");
    html.text(", " + Wording.count(job.ranks.size(), "rank") + ". ")
        .element("a", "Save as a profile", "href", "job" + query(job), "download", "run.json")
        .close();
    if (all.size() > 1) {
      html.open("nav");
      all.forEach(
          other ->
              html.element(
                  "a",
                  other.name + ": " + JobWording.status(other),
                  "href",
                  query(other),
                  "class",
                  "chip " + JobWording.status(other)));
      html.close();
    }
    html.close();
  }

  private void now(JobState job) {
    String status = JobWording.status(job);
    part("now")
        .open("section", "id", "now", "class", "verdict " + status)
        .element("p", RunSections.sentence(JobWording.headline(job)), "class", "headline");
    StallChain stall = job.stall;
    if (stall != null) {
      if (job.error != null) {
        html.element("p", RunSections.sentence(JobWording.stall(job, stall)));
      }
      html.open("ul", "id", "chain");
      JobWording.chain(stall).forEach(link -> html.element("li", RunSections.sentence(link)));
      html.close();
      boolean first = true;
      for (RankUpdate.ThreadStack stack : job.ranks.get(stall.culprit()).stacks()) {
        html.open("details", "class", "stack", first ? "open" : "data-closed", "")
            .element(
                "summary",
                "Thread \""
                    + stack.name()
                    + "\" in the process of rank "
                    + stall.culprit()
                    + ": "
                    + stack.state());
        html.element("pre", String.join("\n", stack.frames())).close();
        first = false;
      }
    }
    html.close().close();
  }

  private void ranks(JobState job, boolean all) {
    part("ranks")
        .section(
            "states",
            "Ranks",
            JobWording.counts(job) + ". CPU and heap are of the rank's process.");
    if (job.ranks.size() > JobTables.MOST_RANK_ROWS) {
      html.open("div", "class", "grid");
      for (int rank = 0; rank < job.ranks.size(); rank++) {
        List<String> row = JobTables.rankRow(job, rank);
        RankUpdate update = job.ranks.get(rank).current();
        boolean waits =
            job.states.get(rank) == RankState.RUNNING && update != null && update.waiting() != null;
        html.element(
            "span",
            "",
            "class",
            (waits ? "held" : row.get(1)) + (isCulprit(job, rank) ? " culprit" : ""),
            "title",
            "rank %s, %s on %s, process %s: CPU %s, heap %s, budget %s; %s"
                .formatted(row.toArray()));
      }
      html.close().open("p", "class", "note");
      Stream.of("running", "held", "silent", "lost", "failed", "ended", "culprit")
          .forEach(style -> html.key(style, style.equals("held") ? "waiting" : style));
      html.close()
          .open("p", "class", "note")
          .text(
              all ? "" : "The culprit, the busiest and fullest ranks, and some that do not run. ");
      html.element(
              "a", all ? "List fewer" : "List all", "href", query(job) + (all ? "" : "&ranks=all"))
          .close();
    }
    List<Integer> shown = JobTables.shownRanks(job, all);
    List<List<String>> table = JobTables.rankTable(job, shown);
    html.open("div", "class", "scroll").open("table").open("tr");
    table.get(0).forEach(cell -> html.element("th", cell));
    html.close();
    for (int row = 0; row < shown.size(); row++) {
      int rank = shown.get(row);
      html.open(
          "tr",
          "class",
          "is-"
              + EnumLabels.of(job.states.get(rank))
              + (isCulprit(job, rank) ? " is-culprit" : ""));
      table.get(row + 1).forEach(cell -> html.element("td", cell));
      html.close();
    }
    html.close().close().close().close();
  }

  private void queries(JobState job) {
    List<List<String>> table = JobTables.queryTable(job);
    part("queries");
    if (!table.isEmpty()) {
      html.open("section", "id", "recent")
          .element("h2", "Running and recent queries")
          .table(table)
          .close();
    }
    html.close();
  }

  private static boolean isCulprit(JobState job, int rank) {
    return job.stall != null ? job.stall.culprit() == rank : job.blamedRank(job.error) == rank;
  }

  private static String query(JobState job) {
    return "?job=" + URLEncoder.encode(job.name, UTF_8);
  }
}
