package dev.dovetail.spark;

import dev.dovetail.spark.internal.compat.SparkVersion;
import dev.dovetail.spark.internal.rows.Repartition;
import dev.dovetail.spark.internal.stage.StageResult;
import dev.dovetail.spark.internal.stage.StageRunner;
import java.util.List;
import java.util.Objects;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Runs Dovetail on a Spark application's executors, which need {@link DovetailPlugin}. Any thread
 * of the driver may call it. A call returns when its job has ended, and the ranks' engines and
 * buffers end with their tasks.
 *
 * <p>Both calls start all ranks again when one fails. They throw {@link IllegalStateException} if
 * the call does not support this version of Spark or the application cannot run a barrier stage of
 * that size, {@link IllegalArgumentException} for a bad argument or setting, and {@link
 * SparkException} if the job is cancelled or its last attempt fails.
 */
public final class DovetailSpark {
  private DovetailSpark() {}

  /**
   * Repartitions rows now, into the partitions that {@link Dataset#repartition} gives for the same
   * columns. The result lies in the executors' block stores until the run is closed.
   *
   * @param keys names of top-level columns
   */
  public static <T> SparkRun<Dataset<T>> repartition(
      Dataset<T> input, int partitions, String... keys)
      throws SparkException, InterruptedException {
    // First, because Repartition does not link on other versions.
    SparkVersion.current().checkSupportsRepartition();
    StageResult<Repartition.StoredRows<T>> outcome =
        new Repartition<>(input, partitions, List.of(keys)).run();
    Repartition.StoredRows<T> stored = outcome.value();
    return new SparkRun<>(stored.rows(), outcome.report(), outcome.attempts(), stored.release());
  }

  /** Runs a function on each of {@code ranks} connected engines, which take one task slot each. */
  public static <R extends @Nullable Object> SparkRun<List<R>> run(
      SparkSession spark, int ranks, RankFunction<R> function)
      throws SparkException, InterruptedException {
    SparkVersion.current().checkSupportsRun();
    Objects.requireNonNull(function, "function");
    if (ranks < 1) {
      throw new IllegalArgumentException("a job has at least one rank, not " + ranks);
    }
    StageRunner runner = new StageRunner(spark);
    StageResult<List<R>> outcome =
        runner.retry(
            () -> {
              runner.awaitSlots(ranks);
              return runner.submit(
                  runner.noInput(ranks), (engine, input, rows) -> function.run(engine));
            });
    return new SparkRun<>(outcome.value(), outcome.report(), outcome.attempts(), () -> {});
  }
}
