package dev.dovetail.profile.page;

import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.AtomicFile;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.page.internal.Html;
import dev.dovetail.profile.page.internal.RunSections;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page that compares runs and leads to the page of each. Any thread may call it. */
public final class RunIndex {
  private static final int BAR_PIXELS = 120;

  /**
   * One run.
   *
   * @param page the path of its page, relative to the index, with {@code /} between folders
   * @param label what tells it from the others, such as its input
   * @param exitStatus its program's exit status
   * @param report null if the run left none, in which case it gets no link and counts as failed
   */
  public record Entry(String page, String label, int exitStatus, @Nullable RunReport report) {}

  private RunIndex() {}

  /** Saves the index, whole or not at all. */
  public static void write(List<Entry> runs, Path file) throws IOException {
    long failed = runs.stream().filter(RunIndex::failed).count();
    double longest =
        runs.stream()
            .mapToDouble(r -> r.report() == null ? 0 : r.report().seconds())
            .max()
            .orElse(0);
    Html html = new Html("Dovetail profile");
    html.element(
        "p", Wording.count(runs.size(), "run") + ", " + failed + " failed", "class", "note");
    html.open("div", "class", "scroll").open("table", "id", "runs").open("tr");
    html.element("th", "run").element("th", "input", "class", "text");
    List.of("ranks", "time", "", "payload", "latest rank", "peak memory", "spilled")
        .forEach(heading -> html.element("th", heading));
    html.element("th", "verdict", "class", "text").close();
    for (int i = 0; i < runs.size(); i++) {
      row(html.open("tr"), i + 1, runs.get(i), longest);
      html.close();
    }
    AtomicFile.write(file, html.finish());
  }

  private static void row(Html html, int number, Entry run, double longest) {
    RunReport report = run.report();
    String status = run.exitStatus() == 0 ? "" : "Exit status " + run.exitStatus() + ". ";
    String style = failed(run) ? "text bad" : "text";
    if (report == null) {
      html.element("td", "run " + number).element("td", run.label(), "class", "text");
      html.element("td", "", "colspan", 7);
      html.element("td", status + "It left no profile.", "class", style);
      return;
    }
    html.open("td").element("a", "run " + number, "href", link(run.page())).close();
    html.element("td", run.label(), "class", "text");
    html.element("td", Integer.toString(report.rankCount()));
    html.element("td", Wording.seconds(report.seconds())).open("td", "class", "text");
    long width = longest == 0 ? 0 : Math.round(BAR_PIXELS * report.seconds() / longest);
    html.element("span", "", "class", "bar", "style", "width:" + width + "px").close();
    html.element("td", Wording.bytes((double) RunData.total(report.trafficBytes())));
    html.element("td", Wording.seconds(Arrays.stream(report.lateSeconds()).max().orElse(0)));
    long peak = report.ranks().stream().mapToLong(r -> r.memory().peakBytes()).max().orElse(0);
    long spilled = report.ranks().stream().mapToLong(r -> r.memory().spilledBytes()).sum();
    html.element("td", Wording.bytes((double) peak)).element("td", Wording.bytes((double) spilled));
    html.element("td", status + RunSections.headline(report), "class", style);
  }

  private static boolean failed(Entry run) {
    return run.exitStatus() != 0 || run.report() == null || run.report().error().isPresent();
  }

  /** Encodes all but the slashes, so that no file name can be taken for a scheme or a fragment. */
  private static String link(String page) {
    return URLEncoder.encode(page, StandardCharsets.UTF_8).replace("+", "%20").replace("%2F", "/");
  }
}
