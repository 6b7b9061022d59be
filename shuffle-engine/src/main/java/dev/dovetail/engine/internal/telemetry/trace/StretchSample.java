package dev.dovetail.engine.internal.telemetry.trace;

import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import dev.dovetail.profile.internal.trace.StretchRow;
import java.util.ArrayList;
import java.util.List;

/**
 * The stretches of a window or a query: the first, the present one, and a priority sample of those
 * between. Not thread-safe.
 */
public final class StretchSample {
  static final int CALLS_PER_STRETCH = 32;
  private static final int STEPS_PER_CALL = 3;
  private static final int MAX_OF_WINDOW = 64;
  private static final int MAX_OF_QUERY = 16;

  /**
   * Only calls that are open at once make a stretch longer than a few rows for each of its calls.
   */
  private static final int MAX_STEPS = 2048;

  /** The step that ends the work, if that is known and no call has followed. */
  final Rows endOfWork = new Rows(StepRow.WIDTH);

  private final int maxStretches;
  private final List<Stretch> kept = new ArrayList<>();
  private Stretch present = new Stretch();
  private long endedCalls;
  private long threshold;
  private boolean overflowed;

  private StretchSample(int maxStretches) {
    this.maxStretches = maxStretches;
  }

  static StretchSample ofWindow() {
    return new StretchSample(MAX_OF_WINDOW);
  }

  /** Returns one that only a {@link CallTracer} may touch. */
  public static StretchSample ofQuery() {
    return new StretchSample(MAX_OF_QUERY);
  }

  /** Before the tracer knows of it: its query was opened at this instant. */
  public void begin(long at) {
    present.begin(0, at).steps.reserve(STEPS_PER_CALL);
  }

  /** Adds the step that a thread ends at a point. */
  void addStep(ThreadSteps steps, int point, long call, long at) {
    endOfWork.truncate(0);
    overflowed |= present.steps.size() >= MAX_STEPS;
    if (!overflowed) {
      steps.addTo(present.steps, point, call, at);
      present.end = Math.max(present.end, at);
    }
  }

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
    endOfWork.truncate(0);
    present.begin(endedCalls / CALLS_PER_STRETCH, now);
    threshold = 0;
    overflowed = false;
  }

  /** Starts the count that ranks share. */
  void beginEpoch() {
    endedCalls = 0;
    present.index = 0;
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
        (kept.size() < maxStretches ? new Stretch() : dropLowest())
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
