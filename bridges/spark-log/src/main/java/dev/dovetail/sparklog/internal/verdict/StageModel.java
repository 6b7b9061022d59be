package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.Executor;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.replay.QueryWork;
import dev.dovetail.sparklog.internal.replay.StageWork;
import dev.dovetail.sparklog.internal.replay.TaskWork;
import java.util.Collection;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What one stage's successful tasks should have taken for the data that each had. */
final class StageModel {
  /** Spark's own start of a task, which smaller inputs do not shorten, is at most this. */
  private static final double MOST_FIXED_MILLIS = 50;

  /** A task is large if it has this many times the median's data, and the second the mean's. */
  private static final double LARGE_BY_MEDIAN = 2;

  private static final double LARGE_BY_MEAN = 1.5;

  /** A task with less is too small to be split, whatever the others have. */
  private static final long LEAST_RECORDS = 1_000;

  private static final long LEAST_BYTES = 1 << 20;

  /** A task that takes this long has costly records, and fewer are worth splitting. */
  static final long COSTLY_MILLIS = 1_000;

  static final long LEAST_COSTLY_RECORDS = 10;

  /** Loading classes does not explain an executor's first task that takes longer. */
  private static final long COLD_TASK_MILLIS = 10_000;

  /** One way to measure tasks' data. */
  record Measure(
      String verb, boolean inBytes, ToLongFunction<TaskMetrics> of, double median, double mean) {
    long of(TaskWork work) {
      return of.applyAsLong(work.task.metrics());
    }

    boolean isLarge(TaskWork work, boolean costly) {
      long amount = of(work);
      return amount >= (inBytes ? LEAST_BYTES : costly ? LEAST_COSTLY_RECORDS : LEAST_RECORDS)
          && amount > LARGE_BY_MEDIAN * median
          && amount > LARGE_BY_MEAN * mean;
    }

    String amount(double amount) {
      return inBytes ? Wording.bytes(amount) : Wording.count(Math.round(amount), "record");
    }
  }

  final StageWork work;
  final Stage stage;
  final List<TaskWork> done;
  final int slots;
  final double medianMillis;

  /** Records read, bytes read and records written. */
  final List<Measure> measures;

  private final List<Executor> executors;
  private final Measure size;
  private final double fixedMillis;
  private final double millisPerUnit;

  StageModel(QueryWork workload, StageWork work) {
    this.work = work;
    stage = work.stage();
    executors = workload.query.executors();
    slots = workload.slots(stage);
    done =
        work.tasks.stream().filter(each -> each.task.outcome() == Task.Outcome.SUCCEEDED).toList();
    medianMillis = median(done, each -> (double) each.task.millis());
    measures =
        List.of(
            measure("read", false, TaskMetrics::records),
            measure("read", true, TaskMetrics::bytes),
            measure("wrote", false, TaskMetrics::outputRecords));
    size =
        measures.stream()
            .filter(measure -> measure.mean > 0)
            .findFirst()
            .orElseGet(() -> measure("", false, any -> 1));
    fixedMillis = Math.min(MOST_FIXED_MILLIS, median(done, StageModel::startUpMillis));
    millisPerUnit =
        median(
            done.stream().filter(this::isComparable).toList(),
            each -> Math.max(0, ownMillis(each) - fixedMillis) / size.of(each));
  }

  /** Returns the lower median, or 0 of nothing. */
  static <T> double median(Collection<T> items, ToDoubleFunction<T> value) {
    double[] values = items.stream().mapToDouble(value).sorted().toArray();
    return values.length == 0 ? 0 : values[(values.length - 1) / 2];
  }

  /** Returns the time to send a task, deserialize it and return its result. */
  static double startUpMillis(TaskWork work) {
    return (double) Math.max(0, work.task.millis() - work.task.metrics().runMillis());
  }

  /** Returns a task's time without what has a finding of its own. */
  static double ownMillis(TaskWork work) {
    TaskMetrics metrics = work.task.metrics();
    return (double)
        Math.max(1, work.task.millis() - metrics.gcMillis() - metrics.fetchWaitMillis());
  }

  /** Returns whether a task may owe its length to being among the first on its executor. */
  boolean isCold(TaskWork each) {
    return each.task.launch() < executors.get(each.executor).firstFinish()
        && each.task.millis() < COLD_TASK_MILLIS;
  }

  boolean isCostly(TaskWork each) {
    return each.task.metrics().runMillis() >= COSTLY_MILLIS && !isCold(each);
  }

  /** Returns whether a task's time for each record says something about its executor. */
  boolean isComparable(TaskWork each) {
    return size.of(each) > size.mean / 8 && largeBy(each) == null;
  }

  /** Returns a measure by which a task had far more than the others, or null. */
  @Nullable Measure largeBy(TaskWork each) {
    for (Measure measure : measures) {
      if (measure.isLarge(each, isCostly(each))) {
        return measure;
      }
    }
    return null;
  }

  double expectedMillis(TaskWork each) {
    return Math.max(1, fixedMillis + millisPerUnit * size.of(each));
  }

  /** Returns how many times as long as expected a task took. */
  double slowness(TaskWork each) {
    return ownMillis(each) / expectedMillis(each);
  }

  double taskMillis() {
    return done.stream().mapToDouble(each -> (double) each.task.millis()).sum();
  }

  private Measure measure(String verb, boolean inBytes, ToLongFunction<TaskMetrics> of) {
    ToDoubleFunction<TaskWork> amount = each -> (double) of.applyAsLong(each.task.metrics());
    return new Measure(
        verb,
        inBytes,
        of,
        median(done, amount),
        done.stream().mapToDouble(amount).average().orElse(0));
  }
}
