package dev.dovetail.sparklog.internal.replay;

import dev.dovetail.sparklog.internal.model.Stage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tasks of one stage, which become ready together. */
public final class StageWork {
  public final List<TaskWork> tasks = new ArrayList<>();

  /** Null for a stage that the query does not wait for, which only competes for slots. */
  final @Nullable Stage stage;

  final int number;
  final long submitted;

  /** Executors that stayed idle while its tasks waited, as for locality or a resource profile. */
  final BitSet avoided = new BitSet();

  /** By executor: how many times as long as a typical one it took for this stage's tasks. */
  final Map<Integer, Double> slowdowns = new HashMap<>();

  /** How many of the query's stages, in the order of their ends, had ended before it began. */
  int follows;

  /** The driver's time from the last of those, or the query's start, to its submission. */
  long gap;

  /** From its last task's end to its own. */
  long tail;

  StageWork(int number, @Nullable Stage stage, long submitted) {
    this.number = number;
    this.stage = stage;
    this.submitted = submitted;
  }

  public Stage stage() {
    return Objects.requireNonNull(stage);
  }

  public long gap() {
    return gap;
  }

  /** Makes replays run tasks at the speed of the executor that they put them on. */
  public void setSlowdown(int executor, double factor) {
    slowdowns.put(executor, factor);
  }

  /** Returns how many executors got none of its tasks while those queued for other executors. */
  public int avoidedExecutors() {
    LongSummaryStatistics launches =
        tasks.stream()
            .filter(work -> !work.isRetry())
            .mapToLong(work -> work.task.launch())
            .summaryStatistics();
    return tasks.isEmpty() || launches.getMax() - launches.getMin() < TaskWork.LEAST_WAIT_MILLIS
        ? 0
        : avoided.cardinality();
  }
}
