package dev.dovetail.sparklog.internal.replay;

import dev.dovetail.sparklog.internal.model.Task;
import org.jspecify.annotations.Nullable;

/** One task attempt as the replay schedules it. */
public final class TaskWork {
  /** Spark offers a free slot again each second, so a shorter delay is no wait for a better one. */
  static final long LEAST_WAIT_MILLIS = 500;

  public final Task task;

  /** Its place in the query's list of executors. */
  public final int executor;

  final StageWork stage;

  /** The failed attempt that it repeats, and the attempt that repeats it. */
  @Nullable TaskWork previous;

  @Nullable TaskWork next;

  /** Its place in the workload; within a stage, those that could start first come first. */
  int number;

  /** For which the stage waited. */
  long length;

  /** How long its slot was free and it was ready, and yet it did not start. */
  long delay;

  /** For which it held its slot. Spark frees the slot before the driver notes the task's end. */
  long held;

  /** Whether a task that was already waiting took its slot next. */
  boolean slotReused;

  TaskWork(Task task, int executor, StageWork stage, long start, long end) {
    this.task = task;
    this.executor = executor;
    this.stage = stage;
    this.length = Math.max(0, Math.min(end, task.finish()) - Math.max(start, task.launch()));
    this.held = Math.max(0, task.finish() - Math.max(start, task.launch()));
  }

  /** Returns whether its delay is longer than the scheduler's usual latency can explain. */
  public boolean waited() {
    return delay >= LEAST_WAIT_MILLIS;
  }

  public double delay() {
    return (double) delay;
  }

  public boolean isRetry() {
    return previous != null;
  }

  /** Returns when it could have started. */
  long offered() {
    return task.launch() - delay;
  }
}
