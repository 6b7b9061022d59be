package dev.dovetail.spark.internal.stage;

import dev.dovetail.spark.internal.plugin.DriverRendezvous;
import dev.dovetail.spark.internal.plugin.ExecutorRanks;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.spark.TaskContext;

/** A task's all-gather through the driver's {@link DriverRendezvous}. */
record DriverGather(ExecutorRanks executor, TaskContext task, String job, Duration timeout)
    implements Function<String, List<String>> {
  private static final long LONGEST_PAUSE_MILLIS = 100;

  @Override
  public List<String> apply(String entry) {
    Object request =
        DriverRendezvous.request(
            job, task.partitionId(), task.numPartitions(), timeout.toNanos(), entry);
    long start = System.nanoTime();
    for (long pause = 1; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      task.killTaskIfInterrupted();
      Object answer;
      try {
        answer = executor.askDriver(request);
        if (answer instanceof String[] entries) {
          return List.of(entries);
        }
        TimeUnit.MILLISECONDS.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("interrupted while the ranks of " + job + " met", e);
      } catch (Exception e) {
        throw new IllegalStateException("the driver did not answer the ranks of " + job, e);
      }
      if (System.nanoTime() - start > timeout.toNanos()) {
        throw new IllegalStateException(
            "ranks %s of %s did not appear in %d ms: look at their tasks, or raise spark.dovetail.start.timeout"
                .formatted(Arrays.toString((int[]) answer), job, timeout.toMillis()));
      }
    }
  }
}
