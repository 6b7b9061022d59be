package dev.dovetail.profile.page.internal;

import static dev.dovetail.profile.page.internal.Html.pixels;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.Activity.Track;
import dev.dovetail.profile.page.internal.TimeAxis.Lane;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Off-heap memory in use over time, one line a rank. */
final class MemoryChart {
  private static final int TOP = 10;
  private static final int BOTTOM = 130;

  private MemoryChart() {}

  static void draw(Html html, TimeAxis axis) {
    List<Lane> lanes =
        axis.lanes().stream().sorted(Comparator.comparingDouble(MemoryChart::fullness)).toList();
    Lane fullest = lanes.get(lanes.size() - 1);
    long limit = fullest.report().memory().limitBytes();
    boolean nearLimit = peak(fullest) > limit / 4;
    long most =
        lanes.stream()
            .mapToLong(MemoryChart::peak)
            .reduce(Math.max(1024, nearLimit ? limit : 0), Math::max);
    long ceiling = Long.highestOneBit(most - 1) * 2;
    html.element(
        "p",
        "The dark line is rank %s, which%s came nearest to its limit: %s of %s%s. Memory that is only reserved is left out."
            .formatted(
                fullest.report().rank(),
                axis.isSample() ? " of those drawn" : "",
                Wording.bytes((double) peak(fullest)),
                Wording.bytes((double) limit),
                nearLimit ? " (dashed)" : ""),
        "class",
        "note");
    html.svg(TimeAxis.WIDTH, BOTTOM + 24, "Memory in use over time");
    int right = TimeAxis.LEFT + TimeAxis.PLOT;
    for (int half = 0; half <= 2; half++) {
      double y = y(ceiling / 2 * half, ceiling);
      html.line("axis", TimeAxis.LEFT, y, right, y);
      html.label(Wording.bytes(ceiling / 2.0 * half), TimeAxis.LEFT - 8, y + 4, "end");
    }
    if (nearLimit) {
      html.line("limit", TimeAxis.LEFT, y(limit, ceiling), right, y(limit, ceiling));
    }
    for (Lane lane : lanes) {
      String style = lane.equals(fullest) ? "most" : "";
      html.open("polyline", "class", style, "points", points(axis, lane, ceiling));
      html.element("title", "rank " + lane.report().rank()).close();
    }
    axis.draw(html, BOTTOM);
    html.close();
  }

  /** A value holds until the next sample, since only changes are recorded. */
  private static String points(TimeAxis axis, Lane lane, long ceiling) {
    StringBuilder points = new StringBuilder();
    String level = "";
    for (int slice = 0; slice < Activity.SLICES; slice++) {
      long sample = lane.activity().get(Track.MEMORY, slice);
      String next = pixels(y(sample - 1, ceiling));
      if (sample > 0 && !next.equals(level)) {
        String x = pixels(axis.x(lane.start(slice)));
        points.append(level.isEmpty() ? "" : x + "," + level + " ").append(x + "," + next + " ");
        level = next;
      }
    }
    return level.isEmpty() ? "" : points.toString() + (TimeAxis.LEFT + TimeAxis.PLOT) + "," + level;
  }

  private static double y(long bytes, long ceiling) {
    return BOTTOM - (double) (BOTTOM - TOP) * bytes / ceiling;
  }

  private static double fullness(Lane lane) {
    return (double) peak(lane) / Math.max(1, lane.report().memory().limitBytes());
  }

  private static long peak(Lane lane) {
    return IntStream.range(0, Activity.SLICES)
        .mapToLong(slice -> lane.activity().get(Track.MEMORY, slice) - 1)
        .reduce(0, Math::max);
  }
}
