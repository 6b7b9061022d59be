package dev.dovetail.engine.internal.telemetry.trace;

import dev.dovetail.profile.internal.trace.CallRow;
import dev.dovetail.profile.internal.trace.PauseRow;
import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import dev.dovetail.profile.internal.trace.StretchRow;
import java.util.ArrayList;
import java.util.List;

/** The rows of one stretch of calls. It is reused once it has been dropped. Not thread-safe. */
final class Stretch {
  /** More pauses of one kind are merged in pairs. */
  private static final int MAX_PAUSES = 128;

  final Rows steps = new Rows(StepRow.WIDTH);
  final Rows calls = new Rows(CallRow.WIDTH);
  final Rows inputs = new Rows(1);
  final List<String> names = new ArrayList<>(1);

  /** Empty until it has a pause. */
  List<Rows> pausesByKind = List.of();

  long index;
  long start;
  long end;

  Stretch begin(long newIndex, long at) {
    index = newIndex;
    start = at;
    end = at;
    steps.truncate(0);
    calls.truncate(0);
    inputs.truncate(0);
    names.clear();
    pausesByKind = List.of();
    return this;
  }

  long priority() {
    return StretchRow.priority(index, end - start);
  }

  void addPause(int kind, long at, long nanos) {
    if (pausesByKind.isEmpty()) {
      pausesByKind =
          List.of(new Rows(PauseRow.WIDTH), new Rows(PauseRow.WIDTH), new Rows(PauseRow.WIDTH));
    }
    Rows pauses = pausesByKind.get(kind);
    if (pauses.size() == MAX_PAUSES) {
      for (int row = 0; row < MAX_PAUSES / 2; row++) {
        pauses.set(row, PauseRow.START, pauses.get(2 * row, PauseRow.START));
        pauses.set(row, PauseRow.END, pauses.get(2 * row + 1, PauseRow.END));
        pauses.set(
            row,
            PauseRow.NANOS,
            pauses.get(2 * row, PauseRow.NANOS) + pauses.get(2 * row + 1, PauseRow.NANOS));
      }
      pauses.truncate(MAX_PAUSES / 2);
    }
    int row = pauses.add();
    pauses.set(row, PauseRow.KIND, kind);
    pauses.set(row, PauseRow.START, at);
    pauses.set(row, PauseRow.END, at + nanos);
    pauses.set(row, PauseRow.NANOS, nanos);
  }
}
