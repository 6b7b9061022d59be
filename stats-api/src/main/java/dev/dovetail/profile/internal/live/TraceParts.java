package dev.dovetail.profile.internal.live;

import dev.dovetail.profile.internal.trace.CallRow;
import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.PauseRow;
import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import dev.dovetail.profile.internal.trace.StretchRow;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Makes smaller traces that can still be replayed. */
public final class TraceParts {
  private TraceParts() {}

  /**
   * Returns what had happened by an instant. Ranks' reports fit together only up to the earliest.
   */
  public static CallTrace until(CallTrace trace, long instant) {
    return copy(
        trace,
        row -> row == 0 || trace.stretches().get(row, StretchRow.START) < instant,
        instant,
        trace.threshold());
  }

  /** Returns a priority sample of about so many stretches, as a rank itself keeps one. */
  public static CallTrace sample(CallTrace trace, int most) {
    int last = trace.stretches().size() - 1;
    if (last < most) {
      return trace;
    }
    long[] priorities =
        IntStream.range(1, last).mapToLong(row -> priority(trace, row)).sorted().toArray();
    long threshold = Math.max(trace.threshold(), priorities[last - most]);
    return copy(
        trace,
        row -> row == 0 || row == last || priority(trace, row) > threshold,
        Long.MAX_VALUE,
        threshold);
  }

  private static long priority(CallTrace trace, int row) {
    Rows stretches = trace.stretches();
    return StretchRow.priority(
        stretches.get(row, StretchRow.INDEX),
        stretches.get(row, StretchRow.END) - stretches.get(row, StretchRow.START));
  }

  private static CallTrace copy(CallTrace from, IntPredicate keeps, long until, long threshold) {
    CallTrace to =
        CallTrace.empty(threshold, from.overflowed(), from.host(), from.process(), from.cores());
    Rows stretches = from.stretches();
    int step = 0;
    int call = 0;
    int input = 0;
    for (int row = 0; row < stretches.size(); row++) {
      boolean kept = keeps.test(row);
      long end = stretches.get(row, StretchRow.START);
      for (; step < stretches.get(row, StretchRow.STEPS_END); step++) {
        if (kept && from.steps().get(step, StepRow.AT) <= until) {
          to.steps().add(from.steps(), step);
          end = Math.max(end, from.steps().get(step, StepRow.AT));
        }
      }
      for (; call < stretches.get(row, StretchRow.CALLS_END); call++) {
        int inputsEnd = input + Math.max(0, from.calls().getInt(call, CallRow.INPUTS));
        if (kept && from.calls().get(call, CallRow.ENDED_AT) <= until) {
          to.calls().add(from.calls(), call);
          to.names().add(from.names().get(call));
          IntStream.range(input, inputsEnd).forEach(each -> to.inputs().add(from.inputs(), each));
          end = Math.max(end, from.calls().get(call, CallRow.ENDED_AT));
        }
        input = inputsEnd;
      }
      if (kept) {
        int copied = to.stretches().add(stretches, row);
        to.stretches().set(copied, StretchRow.END, end);
        to.stretches().set(copied, StretchRow.STEPS_END, to.steps().size());
        to.stretches().set(copied, StretchRow.CALLS_END, to.calls().size());
      }
    }
    for (int pause = 0; pause < from.pauses().size(); pause++) {
      if (overlaps(to.stretches(), from.pauses(), pause)) {
        to.pauses().add(from.pauses(), pause);
      }
    }
    return to;
  }

  private static boolean overlaps(Rows stretches, Rows pauses, int pause) {
    return IntStream.range(0, stretches.size())
        .anyMatch(
            row ->
                pauses.get(pause, PauseRow.START) < stretches.get(row, StretchRow.END)
                    && pauses.get(pause, PauseRow.END) > stretches.get(row, StretchRow.START));
  }
}
