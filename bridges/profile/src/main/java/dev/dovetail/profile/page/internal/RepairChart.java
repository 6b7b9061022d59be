package dev.dovetail.profile.page.internal;

import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.replay.CriticalPath;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.List;

/** The run's time by its use on the critical path, and the time after each repair. */
public final class RepairChart {
  /** One use's share of the time, drawn in a style of the page. */
  public record Part(String style, String words, double share) {}

  /** The time that is left without a cause. */
  public record Repaired(String cause, double seconds) {}

  private static final int LABELS = 230;
  private static final int PLOT = TimeAxis.WIDTH - LABELS - 90;
  private static final int PITCH = 24;
  private static final int BAR = 18;

  private RepairChart() {}

  static void draw(Html html, RunReport run, CriticalPath path) {
    draw(
        html,
        run.replaySeconds().orElseThrow(),
        path.shares().entrySet().stream()
            .map(use -> new Part(EnumLabels.of(use.getKey()), use.getKey().words(), use.getValue()))
            .toList(),
        run.repairs().stream()
            .map(
                repair ->
                    new Repaired(
                        "rank %s: %s".formatted(repair.finding().rank(), repair.cause()),
                        repair.secondsAfter()))
            .toList());
  }

  public static void draw(Html html, double now, List<Part> parts, List<Repaired> repairs) {
    html.open("p", "class", "note");
    for (Part part : parts) {
      if (part.share >= CriticalPath.LEAST_SHOWN_SHARE) {
        html.key(part.style, Wording.percent(part.share) + " " + part.words);
      }
    }
    html.close();
    html.svg(TimeAxis.WIDTH, PITCH * (1 + repairs.size()), "The time now and after repairs");
    html.open("g", "class", "now");
    double left = LABELS;
    for (Part part : parts) {
      bar(html, part.style, 0, left, PLOT * part.share);
      left += PLOT * part.share;
    }
    labels(html, 0, "now", PLOT, now);
    html.close();
    int row = 0;
    for (Repaired repair : repairs) {
      row++;
      double width = PLOT * Math.min(1, repair.seconds / now);
      html.open("g", "class", "repair");
      bar(html, "mended", row, LABELS, width);
      labels(
          html,
          row,
          (row == 1 ? "without " : "and without ") + repair.cause,
          width,
          repair.seconds);
      html.close();
    }
    html.close();
  }

  private static void bar(Html html, String style, int row, double left, double width) {
    html.element(
        "rect", "", "class", style, "x", left, "y", row * PITCH, "width", width, "height", BAR);
  }

  private static void labels(Html html, int row, String name, double width, double seconds) {
    html.label(name, LABELS - 8, row * PITCH + 13, "end");
    html.label(Wording.seconds(seconds), LABELS + width + 6, row * PITCH + 13, "start");
  }
}
