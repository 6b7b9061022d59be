package dev.dovetail.profile.page.internal;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.Activity.Track;
import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.QueryData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The horizontal axis that the timeline and the memory chart share: the last window. */
public final class TimeAxis {
  public static final int WIDTH = 1124;
  public static final int LEFT = 72;
  public static final int PLOT = WIDTH - LEFT - 28;

  private static final int MOST_LANES = 64;

  /** A rank's activity, and where its first slice starts on the common clock. */
  record Lane(RankData report, Activity activity, long origin) {
    long start(int slice) {
      return origin + slice * activity.sliceNanos();
    }
  }

  private final List<Lane> lanes = new ArrayList<>();
  private final long from;
  private final long nanos;
  private final boolean sample;

  /** Of many ranks it keeps some, evenly spaced, and those that are asked for. */
  TimeAxis(RunData run, Set<Integer> wanted) {
    for (RankData rank : run.ranks()) {
      Activity activity = rank.profile().activity();
      if (activity != null) {
        lanes.add(new Lane(rank, activity, run.commonTime(rank, activity.origin())));
      }
    }
    from = lanes.stream().mapToLong(Lane::origin).min().orElse(0);
    long to = from + 1;
    for (Lane lane : lanes) {
      QueryData query = lane.report().query();
      if (query != null) {
        to = Math.max(to, lane.origin() + query.spans().get(0).nanos());
      }
      CallTrace trace = lane.report().trace();
      if (trace != null && trace.steps().size() > 0) {
        to = Math.max(to, run.commonTime(lane.report(), trace.lastAt()));
      }
      for (int slice = 0; slice < Activity.SLICES; slice++) {
        for (Track track : List.of(Track.INSERTING, Track.WAITING, Track.SPILL)) {
          if (lane.activity().get(track, slice) > 0) {
            to = Math.max(to, lane.start(slice + 1));
          }
        }
      }
    }
    nanos = to - from;
    int every = (run.rankCount() + MOST_LANES - 1) / MOST_LANES;
    sample = every > 1;
    lanes.removeIf(
        lane -> lane.report().rank() % every != 0 && !wanted.contains(lane.report().rank()));
  }

  boolean isSample() {
    return sample;
  }

  List<Lane> lanes() {
    return lanes;
  }

  /** Returns where an instant of the common clock lies, kept within the plot. */
  double x(long instant) {
    return LEFT + PLOT * Math.max(0, Math.min(1, (double) (instant - from) / nanos));
  }

  /** Draws a rank's name to the left of the plot. */
  static void labelRank(Html html, int rank, int y, boolean blamed) {
    html.element(
        "text",
        "rank " + rank,
        "x",
        LEFT - 8,
        "y",
        y,
        "text-anchor",
        "end",
        "class",
        blamed ? "blamed" : "");
  }

  /** Draws round times below a plot that ends at a height. */
  void draw(Html html, double bottom) {
    draw(html, bottom, nanos);
  }

  /** Draws the axis of a plot that spans so much time. */
  public static void draw(Html html, double bottom, long nanos) {
    double decade = Math.pow(10, Math.floor(Math.log10(nanos / 5.0)));
    double steps = nanos / decade;
    double step = decade * (steps > 25 ? 5 : steps > 10 ? 2 : 1);
    for (int i = 0; i * step <= nanos; i++) {
      double x = LEFT + PLOT * (i * step / nanos);
      html.line("axis", x, bottom, x, bottom + 5);
      html.label(Wording.nanos(i * step), x, bottom + 17, "middle");
    }
  }
}
