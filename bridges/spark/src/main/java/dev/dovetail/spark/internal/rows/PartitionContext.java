package dev.dovetail.spark.internal.rows;

import org.apache.spark.BarrierTaskContext;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.TaskFailureListener;
import scala.Option;

/**
 * The task context of one input partition. Spark's operators free hash tables, sorters and open
 * files when their task completes, but a rank's task reads many partitions. So completion and
 * failure listeners are kept here, and run when the partition ends.
 *
 * <p>The superclass passes all else to the rank's task: memory, metrics, kills and fetch failures.
 */
final class PartitionContext extends BarrierTaskContext {
  private static final long serialVersionUID = 1;

  /** Reads a partition, and returns how many rows it had. */
  interface Reader {
    long read(TaskContext context) throws InterruptedException;
  }

  // Only holds the listeners, so that they run in Spark's order and with its handling of errors.
  private final TaskContext listeners = TaskContext$.MODULE$.empty();

  private PartitionContext(TaskContext task) {
    super(task);
  }

  /** Runs a reader, and then its listeners, with a new context as the thread's current one. */
  static long run(Reader reader) throws InterruptedException {
    TaskContext task = TaskContext.get();
    PartitionContext partition = new PartitionContext(task);
    TaskContext$.MODULE$.setTaskContext(partition);
    try {
      long rows = reader.read(partition);
      partition.listeners.markTaskCompleted(Option.empty());
      return rows;
    } catch (Throwable e) {
      partition.fail(e);
      throw e;
    } finally {
      TaskContext$.MODULE$.setTaskContext(task);
    }
  }

  @Override
  public BarrierTaskContext addTaskCompletionListener(TaskCompletionListener listener) {
    listeners.addTaskCompletionListener(withThisContext(listener));
    return this;
  }

  /** Spark has and calls this method from 4.3 on. */
  @Override
  public BarrierTaskContext addTaskPreCompletionListener(TaskCompletionListener listener) {
    listeners.addTaskPreCompletionListener(withThisContext(listener));
    return this;
  }

  @Override
  public BarrierTaskContext addTaskFailureListener(TaskFailureListener listener) {
    TaskFailureListener bound = (unused, error) -> listener.onTaskFailure(this, error);
    listeners.addTaskFailureListener(bound);
    return this;
  }

  @Override
  public boolean isCompleted() {
    return listeners.isCompleted();
  }

  @Override
  public boolean isFailed() {
    return listeners.isFailed() || super.isFailed();
  }

  /** Spark has and calls this method from 4.2 on. */
  @Override
  public Option<Throwable> getTaskFailure() {
    return listeners.isFailed() ? listeners.getTaskFailure() : super.getTaskFailure();
  }

  private TaskCompletionListener withThisContext(TaskCompletionListener listener) {
    return unused -> listener.onTaskCompletion(this);
  }

  private void fail(Throwable error) {
    runSuppressed(() -> listeners.markTaskFailed(error), error);
    runSuppressed(() -> listeners.markTaskCompleted(Option.apply(error)), error);
  }

  private static void runSuppressed(Runnable step, Throwable error) {
    try {
      step.run();
    } catch (RuntimeException e) {
      error.addSuppressed(e);
    }
  }
}
