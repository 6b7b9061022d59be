package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import org.jspecify.annotations.Nullable;

/**
 * Divides one step's time by its use. It is loaded anew for each step, as there may be millions.
 */
final class StepTimes {
  long start;
  long end;
  long busyFrom;
  long busyUntil;

  /** For the step's call. A replay leaves it out, and waits for the call's end instead. */
  long waited;

  /** For messages and gathers, if a replay leaves those out. */
  long skipped;

  long paused;
  long blocked;
  long stalled;
  long untraced;
  long consuming;
  long own;

  /** Parts of the own and consuming time. */
  long cpu;

  long runDelay;

  void load(Alignment run, Section section, RankTrace rank, int step) {
    Rows steps = rank.steps;
    int previous = rank.previous[step];
    end = rank.at(step);
    start = Math.min(end, previous < 0 ? section.start[rank.rank] : rank.at(previous));
    waited = within(steps.get(step, StepRow.WAITED), end - start);
    long recorded =
        steps.get(step, StepRow.AT)
            - steps.get(step, StepRow.SINCE)
            - steps.get(step, StepRow.WAITED);
    long unfinished = 0;
    if (rank.point(step) != StepRow.AWAIT || run.completeCall(rank, step) == null) {
      unfinished = waited;
      waited = 0;
    }
    long polled = within(neverAwaited(run, rank, step), end - start - unfinished);
    waited += polled;
    long busy = end - start - waited - unfinished;
    busyFrom = start + polled;
    busyUntil = busyFrom + busy;
    paused = within(rank.pauses.overlap(busyFrom, busyUntil), busy);
    // The thread's amounts shrink with a step that is cut short, or that a pause fell into.
    double share = (double) (busy - paused) / (double) Math.max(1, Math.max(busy, recorded));
    own = busy - paused;
    blocked = take(steps, step, StepRow.BLOCKED, share);
    stalled = take(steps, step, StepRow.STALLED, share);
    untraced = take(steps, step, StepRow.UNTRACED, share);
    skipped = run.skipsUntraced ? untraced : 0;
    untraced += unfinished - skipped;
    consuming = take(steps, step, StepRow.CONSUMING, share);
    runDelay = within(steps.get(step, StepRow.RUN_DELAY), own + consuming);
    cpu = within(steps.get(step, StepRow.CPU), own + consuming - runDelay);
  }

  /**
   * Returns the call that a step must have waited for without saying so, as by polling, or null.
   */
  static @Nullable Call silentlyAwaited(Alignment run, RankTrace rank, int step) {
    int previous = rank.previous[step];
    if (previous < 0
        || rank.point(previous) != StepRow.FINISH
        || rank.point(step) == StepRow.AWAIT) {
      return null;
    }
    Call call = run.completeCall(rank, previous);
    return call != null
            && call.steps[StepRow.AWAIT][rank.rank] < 0
            && rank.endedAt(call.rows[rank.rank]) <= rank.at(step)
        ? call
        : null;
  }

  private long neverAwaited(Alignment run, RankTrace rank, int step) {
    Call call = silentlyAwaited(run, rank, step);
    return call == null ? 0 : within(rank.endedAt(call.rows[rank.rank]) - start, end - start);
  }

  private long take(Rows steps, int step, int column, double share) {
    long nanos = within((long) ((double) steps.get(step, column) * share), own);
    own -= nanos;
    return nanos;
  }

  static long within(long nanos, long most) {
    return Math.max(0, Math.min(nanos, most));
  }
}
