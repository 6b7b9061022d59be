package dev.dovetail.profile.internal.trace;

import java.util.ArrayList;
import java.util.List;

/**
 * One rank's calls in a window, in the order in which they happened. Nobody changes the tables.
 *
 * <p>A long window keeps a priority sample of its stretches: a stretch's priority is its length
 * divided by a fraction that all ranks draw alike from its index. So ranks keep nearly the same
 * stretches, and all the long ones.
 *
 * @param names each call's name
 * @param inputs for each call that waits for some ranks only: a source, or the complement of a rank
 *     that it only sends to
 * @param threshold the highest priority that was dropped, in nanoseconds; 0 if none was
 * @param overflowed whether steps were lost because too many calls were open at once
 * @param host equal for ranks that share cores
 * @param process equal for ranks that share a JVM, and so its pauses
 */
public record CallTrace(
    Rows stretches,
    Rows steps,
    Rows calls,
    List<String> names,
    Rows inputs,
    Rows pauses,
    long threshold,
    boolean overflowed,
    long host,
    long process,
    int cores) {
  /** Returns one whose tables its maker has yet to fill. */
  public static CallTrace empty(
      long threshold, boolean overflowed, long host, long process, int cores) {
    return new CallTrace(
        new Rows(StretchRow.WIDTH),
        new Rows(StepRow.WIDTH),
        new Rows(CallRow.WIDTH),
        new ArrayList<>(),
        new Rows(1),
        new Rows(PauseRow.WIDTH),
        threshold,
        overflowed,
        host,
        process,
        cores);
  }

  /** Returns the instant at which it ends. It must have a step. */
  public long lastAt() {
    return stretches.get(stretches.size() - 1, StretchRow.END);
  }
}
