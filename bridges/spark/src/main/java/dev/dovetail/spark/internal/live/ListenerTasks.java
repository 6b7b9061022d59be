package dev.dovetail.spark.internal.live;

import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import java.util.concurrent.TimeUnit;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.TaskEndReason;
import org.apache.spark.executor.ShuffleReadMetrics;
import org.apache.spark.executor.ShuffleWriteMetrics;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.TaskInfo;

/** Reads tasks from Spark's objects. They are too many to go through JSON, as other events do. */
final class ListenerTasks {
  private ListenerTasks() {}

  static Task started(TaskInfo info) {
    return task(info, info.launchTime(), Task.Outcome.RUNNING, "", TaskMetrics.NONE);
  }

  static Task ended(SparkListenerTaskEnd event) {
    TaskEndReason reason = event.reason();
    String name = reason.getClass().getSimpleName().replace("$", "");
    Task.Outcome outcome = Task.Outcome.of(name);
    return task(
        event.taskInfo(),
        event.taskInfo().finishTime(),
        outcome,
        reason instanceof ExceptionFailure failure
            ? failure.className()
            : outcome == Task.Outcome.FAILED ? name : "",
        event.taskMetrics() == null ? TaskMetrics.NONE : metrics(event.taskMetrics()));
  }

  private static Task task(
      TaskInfo info, long finish, Task.Outcome outcome, String failure, TaskMetrics metrics) {
    return new Task(
        info.taskId(),
        info.index(),
        info.speculative(),
        info.executorId(),
        info.launchTime(),
        Math.max(info.launchTime(), finish),
        outcome,
        failure,
        metrics);
  }

  private static TaskMetrics metrics(org.apache.spark.executor.TaskMetrics task) {
    ShuffleReadMetrics read = task.shuffleReadMetrics();
    ShuffleWriteMetrics write = task.shuffleWriteMetrics();
    return new TaskMetrics(
        task.executorRunTime(),
        TimeUnit.NANOSECONDS.toMillis(task.executorCpuTime()),
        task.jvmGCTime(),
        read.fetchWaitTime(),
        TimeUnit.NANOSECONDS.toMillis(write.writeTime()),
        task.inputMetrics().bytesRead(),
        task.inputMetrics().recordsRead(),
        read.localBytesRead(),
        read.remoteBytesRead(),
        read.recordsRead(),
        write.bytesWritten(),
        write.recordsWritten() + task.outputMetrics().recordsWritten(),
        task.memoryBytesSpilled(),
        task.diskBytesSpilled());
  }
}
