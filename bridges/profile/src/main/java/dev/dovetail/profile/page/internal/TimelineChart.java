package dev.dovetail.profile.page.internal;

import static dev.dovetail.profile.page.internal.Html.pixels;

import dev.dovetail.profile.internal.replay.CriticalPath.Piece;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.Activity.Track;
import dev.dovetail.profile.page.internal.TimeAxis.Lane;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** One lane a rank. In each slice of time, a colour's height is its share of that slice. */
final class TimelineChart {
  /** Bottom first. A pause or a spill happens during something else, and is drawn over it. */
  private static final List<Track> TRACKS =
      List.of(Track.INSERTING, Track.WAITING, Track.SPILL, Track.GC, Track.PAUSED);

  private TimelineChart() {}

  static void draw(Html html, TimeAxis axis, Set<Integer> blamed, List<Piece> path) {
    html.open("p", "class", "note");
    html.key("outside", "outside operations");
    html.key("inserting", "inserting");
    html.key("waiting", "waiting for other ranks");
    html.key("spill", "spilling");
    html.key("gc", "GC pause");
    html.key("paused", "stopped or throttled");
    if (!path.isEmpty()) {
      html.key("critical", "critical path");
    }
    html.close();
    int count = axis.lanes().size();
    int pitch = count <= 8 ? 30 : count <= 24 ? 18 : 12;
    int height = pitch - (count <= 8 ? 6 : count <= 24 ? 4 : 3);
    html.svg(TimeAxis.WIDTH, count * pitch + 22, "What each rank did over time");
    int top = 0;
    for (Lane lane : axis.lanes()) {
      int rank = lane.report().rank();
      html.open("g", "class", "lane").element("title", totals(lane));
      TimeAxis.labelRank(html, rank, top + height / 2 + 4, blamed.contains(rank));
      String ground = box(TimeAxis.LEFT, TimeAxis.LEFT + TimeAxis.PLOT, top, top + height);
      html.element("path", "", "class", "outside", "d", ground);
      for (Track track : TRACKS) {
        String shape = shape(axis, lane, track, top, height);
        if (!shape.isEmpty()) {
          html.element(
              "path",
              "",
              "class",
              EnumLabels.of(track),
              "d",
              shape,
              "shape-rendering",
              "crispEdges");
        }
      }
      String critical = underline(axis, path, rank, top + height, pitch - height - 1);
      if (!critical.isEmpty()) {
        html.element("path", "", "class", "critical", "d", critical);
      }
      html.close();
      top += pitch;
    }
    axis.draw(html, top - 2);
    html.close();
  }

  /** Returns boxes under a rank's pieces of the path; pieces that touch become one. */
  private static String underline(TimeAxis axis, List<Piece> path, int rank, int top, int height) {
    BitSet covered = new BitSet();
    for (Piece piece : path) {
      if (piece.rank() == rank && piece.start() < piece.end()) {
        covered.set((int) Math.round(axis.x(piece.start())), (int) Math.round(axis.x(piece.end())));
      }
    }
    StringBuilder boxes = new StringBuilder();
    for (int left = covered.nextSetBit(0); left >= 0; ) {
      int right = covered.nextClearBit(left);
      boxes.append(box(left, right, top, top + height));
      left = covered.nextSetBit(right);
    }
    return boxes.toString();
  }

  /** Returns a track's boxes; neighbours of one height become one box. */
  private static String shape(TimeAxis axis, Lane lane, Track track, int top, int height) {
    StringBuilder path = new StringBuilder();
    int from = 0;
    for (int slice = 1; slice <= Activity.SLICES; slice++) {
      Span span = span(lane, track, from, height);
      if (slice == Activity.SLICES || !span.equals(span(lane, track, slice, height))) {
        double left = axis.x(lane.start(from));
        double right = axis.x(lane.start(slice));
        if (span.high() > span.low() && right > left) {
          path.append(box(left, right, top + height - span.high(), top + height - span.low()));
        }
        from = slice;
      }
    }
    return path.toString();
  }

  /** Pixels above a lane's floor. */
  private record Span(int low, int high) {}

  private static Span span(Lane lane, Track track, int slice, int height) {
    Activity activity = lane.activity();
    double scale = (double) height / activity.sliceNanos();
    int own = (int) Math.min(height, Math.round(scale * activity.get(track, slice)));
    if (track == Track.WAITING) {
      long inserting = activity.get(Track.INSERTING, slice);
      long both = Math.round(scale * (inserting + activity.get(track, slice)));
      return new Span(
          (int) Math.min(height, Math.round(scale * inserting)), (int) Math.min(height, both));
    }
    return track == Track.INSERTING ? new Span(0, own) : new Span(height - own, height);
  }

  private static String box(double left, double right, int top, int bottom) {
    return "M"
        + pixels(left)
        + " "
        + top
        + "H"
        + pixels(right)
        + "V"
        + bottom
        + "H"
        + pixels(left)
        + "z";
  }

  private static String totals(Lane lane) {
    StringBuilder text = new StringBuilder("rank " + lane.report().rank());
    for (Track track : TRACKS) {
      long nanos = 0;
      for (int slice = 0; slice < Activity.SLICES; slice++) {
        nanos += lane.activity().get(track, slice);
      }
      text.append(", ")
          .append(EnumLabels.of(track))
          .append(' ')
          .append(Wording.nanos((double) nanos));
    }
    return text.toString();
  }
}
