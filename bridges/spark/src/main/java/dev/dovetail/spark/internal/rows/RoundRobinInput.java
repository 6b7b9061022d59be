package dev.dovetail.spark.internal.rows;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * An input's partitions, assigned round-robin to the ranks. Each element is one of them.
 *
 * <p>Spark refuses a barrier stage that contains an RDD with another partition count, which rules
 * out {@code coalesce}. So the input is no declared parent. The shuffles that it reads are declared
 * in its place, and Spark runs and repairs them as usual.
 */
final class RoundRobinInput extends RDD<InputPartition> {
  private static final long serialVersionUID = 1;

  private record PartitionGroup(int index, List<Partition> partitions) implements Partition {}

  private final RDD<InternalRow> input;
  private final int ranks;

  RoundRobinInput(RDD<InternalRow> input, int ranks) {
    super(input.context(), Seqs.of(shufflesReadBy(input)), ClassTag.apply(InputPartition.class));
    if (input.isBarrier()) {
      throw new IllegalArgumentException(
          "the input is itself computed by a barrier stage: call localCheckpoint() on it first");
    }
    this.input = input;
    this.ranks = ranks;
  }

  @Override
  public Partition[] getPartitions() {
    Partition[] all = input.partitions();
    Partition[] groups = new Partition[ranks];
    for (int rank = 0; rank < ranks; rank++) {
      List<Partition> group = new ArrayList<>();
      for (int index = rank; index < all.length; index += ranks) {
        group.add(all[index]);
      }
      groups[rank] = new PartitionGroup(rank, group);
    }
    return groups;
  }

  @Override
  public Iterator<InputPartition> compute(Partition group, TaskContext task) {
    return CollectionConverters.asScala(((PartitionGroup) group).partitions().iterator())
        .map(partition -> new InputPartition(input, partition));
  }

  private static List<Dependency<?>> shufflesReadBy(RDD<?> input) {
    List<Dependency<?>> shuffles = new ArrayList<>();
    Set<Integer> seen = new HashSet<>();
    Deque<RDD<?>> waiting = new ArrayDeque<>(List.of(input));
    while (!waiting.isEmpty()) {
      RDD<?> rdd = waiting.pop();
      // Spark computes these ahead for the RDDs that it knows of, and some need that on the driver.
      rdd.partitions();
      for (Dependency<?> dependency : CollectionConverters.asJava(rdd.dependencies())) {
        if (dependency instanceof ShuffleDependency) {
          shuffles.add(dependency);
        } else if (seen.add(dependency.rdd().id())) {
          waiting.push(dependency.rdd());
        }
      }
    }
    return shuffles;
  }
}
