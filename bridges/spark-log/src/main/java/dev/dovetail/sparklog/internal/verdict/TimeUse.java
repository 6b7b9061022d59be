package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** What a query's time went to. Tasks that run at once share that time equally. */
public enum TimeUse {
  TASKS("running tasks"),
  GC("garbage collection"),
  FETCH_WAIT("waiting for shuffle data"),
  SHUFFLE_WRITE("writing shuffle files"),
  TASK_START("starting tasks"),
  FAILED_TASKS("failed tasks"),
  NO_SLOT("waiting for a slot"),
  OTHER_QUERIES("other queries"),
  DRIVER("the driver");

  /** A smaller share would be written as 0%. */
  private static final double LEAST_SHARE = 0.005;

  public final String words;

  TimeUse(String words) {
    this.words = words;
  }

  /** Returns the shares of the query's time, the largest first. */
  static Map<TimeUse, Double> shares(SparkQuery query) {
    QueryInfo info = query.info();
    Map<TimeUse, Double> millis = new EnumMap<>(TimeUse.class);
    long staged = 0;
    long enclosed = 0;
    long until = info.start();
    for (Stage stage : query.stages()) {
      enclosed += DriverTime.enclosedMillis(query, until, stage.submitted());
      staged += Math.max(0, stage.completed() - Math.max(until, stage.submitted()));
      until = Math.max(until, stage.completed());
    }
    enclosed += DriverTime.enclosedMillis(query, until, info.end());
    addTasks(query, millis);
    millis.put(NO_SLOT, staged - millis.values().stream().mapToDouble(part -> part).sum());
    millis.put(OTHER_QUERIES, (double) enclosed);
    millis.put(DRIVER, (double) (info.millis() - staged - enclosed));
    Map<TimeUse, Double> shares = new LinkedHashMap<>();
    millis.entrySet().stream()
        .filter(use -> use.getValue() > 0 && use.getValue() >= LEAST_SHARE * info.millis())
        .sorted(Map.Entry.<TimeUse, Double>comparingByValue().reversed())
        .forEach(use -> shares.put(use.getKey(), use.getValue() / info.millis()));
    return shares;
  }

  private static void addTasks(SparkQuery query, Map<TimeUse, Double> millis) {
    int count = query.taskCount();
    long[] starts = new long[count];
    long[] ends = new long[count];
    Task[] tasks = new Task[count];
    int next = 0;
    for (Stage stage : query.stages()) {
      long from = Math.max(query.info().start(), stage.submitted());
      for (Task task : stage.tasks()) {
        starts[next] = Math.min(stage.completed(), Math.max(from, task.launch()));
        ends[next] = Math.max(starts[next], Math.min(stage.completed(), task.finish()));
        tasks[next++] = task;
      }
    }
    long[] instants =
        LongStream.concat(Arrays.stream(starts), Arrays.stream(ends)).sorted().toArray();
    int[] change = new int[instants.length];
    for (int i = 0; i < count; i++) {
      change[Arrays.binarySearch(instants, starts[i])]++;
      change[Arrays.binarySearch(instants, ends[i])]--;
    }
    // By instant: the time so far that a task which always ran would have had to itself.
    double[] owned = new double[instants.length];
    for (int i = 1, running = 0; i < instants.length; i++) {
      running += change[i - 1];
      owned[i] =
          owned[i - 1] + (running > 0 ? (double) (instants[i] - instants[i - 1]) / running : 0);
    }
    for (int i = 0; i < count; i++) {
      divide(
          tasks[i],
          owned[Arrays.binarySearch(instants, ends[i])]
              - owned[Arrays.binarySearch(instants, starts[i])],
          millis);
    }
  }

  private static void divide(Task task, double owned, Map<TimeUse, Double> millis) {
    if (task.outcome() != Task.Outcome.SUCCEEDED) {
      millis.merge(task.isWasted() ? FAILED_TASKS : TASKS, owned, Double::sum);
      return;
    }
    TaskMetrics metrics = task.metrics();
    long start = Math.max(0, task.millis() - metrics.runMillis());
    long measured =
        start + metrics.gcMillis() + metrics.fetchWaitMillis() + metrics.shuffleWriteMillis();
    double scale = owned / Math.max(1, Math.max(measured, task.millis()));
    millis.merge(TASK_START, scale * start, Double::sum);
    millis.merge(GC, scale * metrics.gcMillis(), Double::sum);
    millis.merge(FETCH_WAIT, scale * metrics.fetchWaitMillis(), Double::sum);
    millis.merge(SHUFFLE_WRITE, scale * metrics.shuffleWriteMillis(), Double::sum);
    millis.merge(TASKS, owned - scale * measured, Double::sum);
  }
}
