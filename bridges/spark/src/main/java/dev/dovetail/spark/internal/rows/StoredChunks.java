package dev.dovetail.spark.internal.rows;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/**
 * The chunks of a repartition, as a persisted RDD whose blocks the ranks write. It has no lineage:
 * a job that reads it is no barrier stage, and may take any of its partitions, in any order.
 */
final class StoredChunks extends RDD<byte[]> {
  static final ClassTag<byte[]> CHUNK = ClassTag.apply(byte[].class);

  private static final long serialVersionUID = 1;

  private record BlockPartition(int index) implements Partition {}

  private final int count;

  StoredChunks(SparkContext context, int count) {
    super(context, Seqs.of(List.of()), CHUNK);
    this.count = count;
    setName("Dovetail repartition");
  }

  @Override
  public Partition[] getPartitions() {
    return IntStream.range(0, count).mapToObj(BlockPartition::new).toArray(Partition[]::new);
  }

  /** Spark calls this only for a block that no executor has. */
  @Override
  public Iterator<byte[]> compute(Partition block, TaskContext task) {
    throw new IllegalStateException(
        ("partition %d of a Dovetail repartition is gone, because its SparkRun was closed or its"
                + " executor was lost: repartition again")
            .formatted(block.index()));
  }

  void release() {
    if (!context().isStopped()) {
      unpersist(false);
    }
  }
}
