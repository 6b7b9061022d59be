package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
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

  /** One way to measure tasks' data. */
  record Measure(
      String verb, boolean inBytes, ToLongFunction<TaskMetrics> of, double median, double mean) {
    long of(TaskWork work) {
      return of.applyAsLong(work.task.metrics());
    }

    boolean isLarge(TaskWork work) {
      long amount = of(work);
      return amount >= (inBytes ? LEAST_BYTES : LEAST_RECORDS)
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

  private final Measure size;
  private final double fixedMillis;
  private final double millisPerUnit;

  StageModel(QueryWork workload, StageWork work) {
    this.work = work;
    stage = work.stage();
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

  /** Returns whether a task's time for each record says something about its executor. */
  boolean isComparable(TaskWork each) {
    return size.of(each) > size.mean / 8 && largeBy(each) == null;
  }

  /** Returns a measure by which a task had far more than the others, or null. */
  @Nullable Measure largeBy(TaskWork each) {
    for (Measure measure : measures) {
      if (measure.isLarge(each)) {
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
