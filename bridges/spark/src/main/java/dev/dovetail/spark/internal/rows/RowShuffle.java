package dev.dovetail.spark.internal.rows;

import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.spark.internal.stage.RankBody;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.TaskFailureListener;
import scala.collection.Iterator;

/**
 * One rank's part in a repartition: it sends its rows, then stores each partition that it owns as a
 * block of the {@link StoredChunks} with the given id. Its result is the bytes that it stored.
 */
record RowShuffle(
    StructType schema, Expression partitionOfRow, int partitions, int rddId, StorageLevel level)
    implements RankBody<InputPartition, Long> {

  @Override
  public Long run(Engine engine, Iterator<InputPartition> input, RowCounts rows)
      throws InterruptedException {
    try (Shuffler shuffler = engine.context().shuffler("repartition", partitions)) {
      try (UnsafeRowPacker packer = new UnsafeRowPacker(engine.context(), shuffler)) {
        UnsafeProjection hash = UnsafeProjection.create(Seqs.of(List.of(partitionOfRow)));
        UnsafeProjection flatten = UnsafeProjection.create(schema);
        while (input.hasNext()) {
          InputPartition partition = input.next();
          rows.in +=
              PartitionContext.run(context -> send(partition.rows(context), hash, flatten, packer));
        }
        packer.flush();
      }
      shuffler.finish().await();
      return store(shuffler, rows);
    }
  }

  private static long send(
      Iterator<InternalRow> rows,
      UnsafeProjection hash,
      UnsafeProjection flatten,
      UnsafeRowPacker packer)
      throws InterruptedException {
    TaskContext task = TaskContext.get();
    long count = 0;
    for (; rows.hasNext(); count++) {
      task.killTaskIfInterrupted();
      InternalRow row = rows.next();
      packer.add(
          hash.apply(row).getInt(0), row instanceof UnsafeRow flat ? flat : flatten.apply(row));
    }
    return count;
  }

  private long store(Shuffler shuffler, RowCounts rows) {
    BlockManager blocks = SparkEnv.get().blockManager();
    TaskContext task = TaskContext.get();
    List<Integer> local = shuffler.localPartitions();
    // The driver frees a failed attempt's blocks, but perhaps before this task has written them.
    TaskFailureListener discard =
        (context, error) -> local.forEach(p -> blocks.removeBlock(new RDDBlockId(rddId, p), true));
    task.addTaskFailureListener(discard);
    long bytes = 0;
    for (int partition : local) {
      ArrivedChunks chunks = new ArrivedChunks(shuffler, partition, task);
      RDDBlockId block = new RDDBlockId(rddId, partition);
      if (!blocks.putIterator(block, chunks, level, true, StoredChunks.CHUNK)) {
        throw new IllegalStateException(
            "Spark could not store partition " + partition + " at " + level.description());
      }
      // Under visibility tracking, Spark hides a block until a task that claims it has succeeded.
      if (!blocks.isRDDBlockVisible(block)) {
        blocks.master().updateRDDBlockTaskInfo(block, task.taskAttemptId());
      }
      rows.out += chunks.rows();
      bytes += chunks.bytes();
    }
    task.killTaskIfInterrupted();
    return bytes;
  }
}
