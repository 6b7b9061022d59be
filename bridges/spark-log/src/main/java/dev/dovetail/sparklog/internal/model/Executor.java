package dev.dovetail.sparklog.internal.model;

import java.util.Comparator;

/**
 * An executor and its life.
 *
 * @param slots the tasks that it can run at once
 * @param removed {@link #NEVER} while it lives
 * @param firstLaunch of a task on it, or {@link #NEVER}
 * @param firstFinish of a task on it, or {@link #NEVER}
 * @param releasable whether dynamic allocation may release it
 */
public record Executor(
    String id,
    String host,
    int slots,
    long added,
    long removed,
    long firstLaunch,
    long firstFinish,
    boolean releasable) {
  public static final long NEVER = Long.MAX_VALUE;

  /** Puts "2" before "10". */
  public static final Comparator<String> ID_ORDER =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());
}
