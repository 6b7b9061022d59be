package dev.dovetail.spark.internal.rows;

import dev.dovetail.profile.RunReport;
import dev.dovetail.spark.internal.stage.StageResult;
import dev.dovetail.spark.internal.stage.StageRunner;
import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.SparkException;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;
import scala.math.BigInt;

/** The driver's side of a repartition: from a dataset, through a stage of ranks, to a dataset. */
public final class Repartition<T> {
  private static final int MOST_PARTITIONS = 1 << 24;

  /** The result, and how to free its blocks. */
  public record StoredRows<T>(Dataset<T> rows, Runnable release) {}

  private final StageRunner runner;
  private final org.apache.spark.sql.classic.Dataset<T> input;
  private final int partitions;
  private final PartitionKeys keys;
  private final LogicalRddFactory plans = new LogicalRddFactory();

  public Repartition(Dataset<T> input, int partitions, List<String> keys) {
    if (partitions < 1 || partitions > MOST_PARTITIONS) {
      throw new IllegalArgumentException(
          "there can be 1 to " + MOST_PARTITIONS + " partitions, not " + partitions);
    }
    if (input.isStreaming()) {
      throw new IllegalArgumentException(
          "a streaming dataset has no end to wait for: repartition each batch in foreachBatch");
    }
    this.runner = new StageRunner(input.sparkSession());
    this.input = (org.apache.spark.sql.classic.Dataset<T>) input;
    this.partitions = partitions;
    this.keys = new PartitionKeys(this.input, keys);
  }

  public StageResult<StoredRows<T>> run() throws SparkException, InterruptedException {
    return runner.retry(
        () -> {
          OptionalInt chosen = runner.settings().ranks();
          int slots = runner.awaitSlots(chosen.orElse(1));
          QueryExecution query = input.queryExecution();
          // As for Spark's own actions: tasks get the session's settings, and the UI shows the
          // plan.
          return SQLExecution.withNewExecutionId(
              query,
              Option.apply("dovetailRepartition"),
              () -> {
                RDD<InternalRow> rows = query.toRdd();
                int useful = Math.max(partitions, rows.getNumPartitions());
                return attempt(rows, chosen.orElse(Math.min(slots, useful)));
              });
        });
  }

  private StageResult<StoredRows<T>> attempt(RDD<InternalRow> rows, int ranks) {
    // Each attempt has blocks of its own, so a task that outlives one cannot write into the next.
    StoredChunks chunks = new StoredChunks(rows.context(), partitions);
    chunks.persist(runner.settings().storageLevel());
    boolean succeeded = false;
    try {
      RowShuffle shuffle =
          new RowShuffle(
              input.schema(),
              keys.partitionOfRow(partitions),
              partitions,
              chunks.id(),
              chunks.getStorageLevel());
      StageResult<List<Long>> outcome = runner.submit(new RoundRobinInput(rows, ranks), shuffle);
      long bytes = outcome.value().stream().mapToLong(Long::longValue).sum();
      Dataset<T> result = dataset(chunks, bytes, outcome.report());
      succeeded = true;
      return outcome.with(new StoredRows<>(result, chunks::release));
    } finally {
      if (!succeeded) {
        chunks.release();
      }
    }
  }

  /** Declares partitioning and size, so that Spark plans no second shuffle by the same keys. */
  private Dataset<T> dataset(StoredChunks chunks, long bytes, RunReport report) {
    List<Attribute> columns =
        CollectionConverters.asJava(input.queryExecution().analyzed().output()).stream()
            .map(Attribute::newInstance)
            .toList();
    Statistics size =
        new Statistics(
            BigInt.apply(bytes),
            Option.apply(BigInt.apply(report.rowsOut())),
            AttributeMap$.MODULE$.empty(),
            false);
    LogicalRDD plan =
        plans.create(
            input.sparkSession(),
            columns,
            UnsafeRowUnpacker.rows(chunks, columns.size()),
            keys.partitioning(columns, partitions),
            size);
    return new org.apache.spark.sql.classic.Dataset<>(input.sparkSession(), plan, input.encoder());
  }
}
