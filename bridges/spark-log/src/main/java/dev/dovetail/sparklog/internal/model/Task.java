package dev.dovetail.sparklog.internal.model;

/**
 * One attempt at one of a stage's tasks.
 *
 * @param index the same for all attempts at the task within a stage attempt
 * @param failure the kind of a failure, never its message, which may hold users' data
 */
public record Task(
    long id,
    int index,
    boolean speculative,
    String executor,
    long launch,
    long finish,
    Outcome outcome,
    String failure,
    TaskMetrics metrics) {

  /** How an attempt ended. */
  public enum Outcome {
    SUCCEEDED,
    FAILED,
    KILLED,
    /** It succeeded, and then its output was lost with its executor. */
    OUTPUT_LOST,
    RUNNING;

    /** Takes the name of one of Spark's {@code TaskEndReason} classes. */
    public static Outcome of(String reason) {
      return switch (reason) {
        case "Success" -> SUCCEEDED;
        case "Resubmitted" -> OUTPUT_LOST;
        case "TaskKilled", "TaskCommitDenied" -> KILLED;
        default -> FAILED;
      };
    }
  }

  public long millis() {
    return finish - launch;
  }

  /** Returns whether its work had to be done again. */
  public boolean isWasted() {
    return outcome == Outcome.FAILED || outcome == Outcome.OUTPUT_LOST;
  }

  /** Returns this attempt with another end. */
  public Task ending(long at, Outcome how, TaskMetrics measured) {
    return new Task(
        id, index, speculative, executor, launch, Math.max(launch, at), how, failure, measured);
  }
}
