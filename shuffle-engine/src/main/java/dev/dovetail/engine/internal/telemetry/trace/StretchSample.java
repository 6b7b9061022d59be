package dev.dovetail.engine.internal.telemetry.trace;

import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import dev.dovetail.profile.internal.trace.StretchRow;
import java.util.ArrayList;
import java.util.List;

/**
 * A window's stretches: the first, the present one, and a priority sample of those between. Not
 * thread-safe.
 */
final class StretchSample {
  static final int CALLS_PER_STRETCH = 32;
  static final int MAX_STRETCHES = 64;

  /**
   * Only calls that are open at once make a stretch longer than a few rows for each of its calls.
   */
  private static final int MAX_STEPS = 2048;

  private final List<Stretch> kept = new ArrayList<>();
  private Stretch present = new Stretch();
  private long endedCalls;
  private long threshold;
  private boolean overflowed;

  Stretch present() {
    return present;
  }

  boolean hasSteps() {
    return !kept.isEmpty() || present.steps.size() > 0;
  }

  /** Starts a window, and goes on with the count of calls of the one before. */
  void clear(long now, StretchSample before) {
    endedCalls = before.endedCalls;
    kept.clear();
    present.begin(endedCalls / CALLS_PER_STRETCH, now);
    threshold = 0;
    overflowed = false;
  }

  /** Starts the count that ranks share. */
  void beginEpoch() {
    endedCalls = 0;
    present.index = 0;
  }

  /** Returns whether the present stretch has room for a step. */
  boolean admitStep() {
    overflowed |= present.steps.size() >= MAX_STEPS;
    return !overflowed;
  }

  /** The call that has just been added has ended at this instant. */
  void callEnded(long at) {
    present.end = Math.max(present.end, at);
    if (++endedCalls % CALLS_PER_STRETCH != 0) {
      return;
    }
    kept.add(present);
    long start = present.end;
    present =
        (kept.size() < MAX_STRETCHES ? new Stretch() : dropLowest())
            .begin(endedCalls / CALLS_PER_STRETCH, start);
  }

  /** A pause is reported after it, by which time its stretch may have ended, or been dropped. */
  void addPause(int kind, long at, long nanos) {
    long middle = at + nanos / 2;
    Stretch holder = present;
    for (int i = kept.size() - 1; i >= 0 && middle < holder.start; i--) {
      holder = kept.get(i);
    }
    if (holder == present || middle <= holder.end) {
      holder.addPause(kind, at, nanos);
    }
  }

  /** Returns a copy, with a last step that is in no stretch yet, or with none. */
  CallTrace copy(Rows lastStep, HostProbe machine) {
    CallTrace trace =
        CallTrace.empty(threshold, overflowed, machine.host(), machine.process(), machine.cores());
    kept.forEach(stretch -> append(trace, stretch, stretch.end));
    append(
        trace,
        present,
        lastStep.size() == 0 ? present.end : Math.max(present.end, lastStep.get(0, StepRow.AT)));
    trace.steps().addAll(lastStep);
    trace.stretches().set(kept.size(), StretchRow.STEPS_END, trace.steps().size());
    return trace;
  }

  private Stretch dropLowest() {
    int lowest = 1;
    for (int i = 2; i < kept.size(); i++) {
      lowest = kept.get(i).priority() < kept.get(lowest).priority() ? i : lowest;
    }
    threshold = Math.max(threshold, kept.get(lowest).priority());
    return kept.remove(lowest);
  }

  private static void append(CallTrace trace, Stretch stretch, long end) {
    trace.steps().addAll(stretch.steps);
    trace.calls().addAll(stretch.calls);
    trace.names().addAll(stretch.names);
    trace.inputs().addAll(stretch.inputs);
    stretch.pausesByKind.forEach(trace.pauses()::addAll);
    Rows stretches = trace.stretches();
    int row = stretches.add();
    stretches.set(row, StretchRow.INDEX, stretch.index);
    stretches.set(row, StretchRow.START, stretch.start);
    stretches.set(row, StretchRow.END, end);
    stretches.set(row, StretchRow.STEPS_END, trace.steps().size());
    stretches.set(row, StretchRow.CALLS_END, trace.calls().size());
  }
}
