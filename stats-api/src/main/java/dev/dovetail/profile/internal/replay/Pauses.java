package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.PauseRow;
import dev.dovetail.profile.internal.trace.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Says how long a rank's process stood still within any span of time, and why. */
final class Pauses {
  static final List<Reason> REASONS = List.of(Reason.GC, Reason.PAUSED, Reason.CPU_STARVED);

  private record Pause(long start, long end, long nanos) {}

  /** By {@link PauseRow#KIND}, in order of their starts. */
  private final List<List<Pause>> byKind =
      List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

  private boolean any;

  Pauses(Rows rows, long offset) {
    for (int row = 0; row < rows.size(); row++) {
      long start = rows.get(row, PauseRow.START) + offset;
      long end = rows.get(row, PauseRow.END) + offset;
      long nanos = Math.min(rows.get(row, PauseRow.NANOS), end - start);
      if (nanos > 0) {
        byKind.get(rows.getInt(row, PauseRow.KIND)).add(new Pause(start, end, nanos));
        any = true;
      }
    }
    byKind.forEach(pauses -> pauses.sort(Comparator.comparingLong(Pause::start)));
  }

  boolean isEmpty() {
    return !any;
  }

  long overlap(long from, long to) {
    return any ? overlap(0, from, to) + overlap(1, from, to) + overlap(2, from, to) : 0;
  }

  long overlap(int kind, long from, long to) {
    List<Pause> pauses = byKind.get(kind);
    int low = 0;
    for (int high = pauses.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (pauses.get(middle).end <= from) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    double nanos = 0;
    for (int i = low; i < pauses.size() && pauses.get(i).start < to; i++) {
      Pause pause = pauses.get(i);
      long shared = Math.min(to, pause.end) - Math.max(from, pause.start);
      nanos +=
          (double) Math.max(0, shared) * (double) pause.nanos / (double) (pause.end - pause.start);
    }
    return (long) nanos;
  }
}
