package dev.dovetail.profile.page.internal;

import dev.dovetail.profile.Repair;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.replay.CriticalPath;
import dev.dovetail.profile.internal.replay.Use;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.Map;

/** The run's time by its use on the critical path, and the time after each repair. */
final class RepairChart {
  private static final int LABELS = 230;
  private static final int PLOT = TimeAxis.WIDTH - LABELS - 90;
  private static final int PITCH = 24;
  private static final int BAR = 18;

  private RepairChart() {}

  static void draw(Html html, RunReport run, CriticalPath path) {
    double now = run.replaySeconds().orElseThrow();
    html.open("p", "class", "note");
    path.shares()
        .forEach(
            (use, share) -> {
              if (share >= CriticalPath.LEAST_SHOWN_SHARE) {
                TimelineChart.key(html, style(use), Wording.percent(share) + " " + use.words());
              }
            });
    html.close();
    html.svg(TimeAxis.WIDTH, PITCH * (1 + run.repairs().size()), "The time now and after repairs");
    html.open("g", "class", "now");
    double left = LABELS;
    for (Map.Entry<Use, Double> use : path.shares().entrySet()) {
      bar(html, style(use.getKey()), 0, left, PLOT * use.getValue());
      left += PLOT * use.getValue();
    }
    labels(html, 0, "now", PLOT, now);
    html.close();
    int row = 0;
    for (Repair repair : run.repairs()) {
      row++;
      double width = PLOT * Math.min(1, repair.secondsAfter() / now);
      html.open("g", "class", "repair");
      bar(html, "mended", row, LABELS, width);
      String what = "rank %s: %s".formatted(repair.finding().rank(), repair.cause());
      labels(
          html, row, (row == 1 ? "without " : "and without ") + what, width, repair.secondsAfter());
      html.close();
    }
    html.close();
  }

  private static String style(Use use) {
    return EnumLabels.of(use);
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
