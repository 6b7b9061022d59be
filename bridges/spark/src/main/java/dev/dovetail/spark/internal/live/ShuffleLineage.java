package dev.dovetail.spark.internal.live;

import dev.dovetail.spark.internal.compat.ScalaCollections;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.CoalescedMapperPartitionSpec;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialMapperPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDDPartition;

/**
 * Which shuffle blocks each partition of a stage reads. Under adaptive execution that is not the
 * reducer of the same number: partitions are merged, split by map task, or read where they lie.
 */
final class ShuffleLineage {
  /** The blocks of some map tasks for some reducers. Each range leaves out its end. */
  record Blocks(int shuffle, int firstMap, int endMap, int firstReducer, int endReducer) {}

  private record Parent(NarrowDependency<?> dependency, Node node) {}

  /** An RDD with a shuffle among its ancestors in the stage. */
  private record Node(RDD<?> rdd, List<Parent> parents, List<Integer> shuffles) {}

  /** By shuffle. */
  final Map<Integer, Integer> reducerCounts = new TreeMap<>();

  // Both return a Seq, which is another type in each version of Scala.
  private final Method dependencies = RDD.class.getMethod("dependencies");
  private final Method parentPartitions = NarrowDependency.class.getMethod("getParents", int.class);
  private final Node root;

  ShuffleLineage(RDD<?> last) throws ReflectiveOperationException {
    root = visit(last, new IdentityHashMap<>());
  }

  List<Blocks> blocks(int partition) throws ReflectiveOperationException {
    List<Blocks> found = new ArrayList<>();
    collect(root, partition, found);
    return found;
  }

  private Node visit(RDD<?> rdd, IdentityHashMap<RDD<?>, Node> visited)
      throws ReflectiveOperationException {
    Node node = visited.get(rdd);
    if (node != null) {
      return node;
    }
    node = new Node(rdd, new ArrayList<>(), new ArrayList<>());
    visited.put(rdd, node);
    for (Object each : list(dependencies.invoke(rdd))) {
      if (each instanceof ShuffleDependency<?, ?, ?> shuffle) {
        node.shuffles.add(shuffle.shuffleId());
        reducerCounts.put(shuffle.shuffleId(), shuffle.partitioner().numPartitions());
      } else if (each instanceof NarrowDependency<?> narrow) {
        Node parent = visit(narrow.rdd(), visited);
        if (!parent.parents.isEmpty() || !parent.shuffles.isEmpty()) {
          node.parents.add(new Parent(narrow, parent));
        }
      }
    }
    return node;
  }

  private void collect(Node node, int partition, List<Blocks> found)
      throws ReflectiveOperationException {
    for (int shuffle : node.shuffles) {
      found.add(blocks(shuffle, node.rdd.partitions()[partition]));
    }
    for (Parent parent : node.parents) {
      for (Object each : list(parentPartitions.invoke(parent.dependency, partition))) {
        collect(parent.node, (Integer) each, found);
      }
    }
  }

  private static Blocks blocks(int shuffle, Partition partition) {
    if (!(partition instanceof ShuffledRowRDDPartition rows)) {
      return new Blocks(shuffle, 0, Integer.MAX_VALUE, partition.index(), partition.index() + 1);
    } else if (rows.spec() instanceof CoalescedPartitionSpec merged) {
      return new Blocks(
          shuffle, 0, Integer.MAX_VALUE, merged.startReducerIndex(), merged.endReducerIndex());
    } else if (rows.spec() instanceof PartialReducerPartitionSpec split) {
      return new Blocks(
          shuffle,
          split.startMapIndex(),
          split.endMapIndex(),
          split.reducerIndex(),
          split.reducerIndex() + 1);
    } else if (rows.spec() instanceof PartialMapperPartitionSpec local) {
      return new Blocks(
          shuffle,
          local.mapIndex(),
          local.mapIndex() + 1,
          local.startReducerIndex(),
          local.endReducerIndex());
    } else if (rows.spec() instanceof CoalescedMapperPartitionSpec local) {
      return new Blocks(
          shuffle, local.startMapIndex(), local.endMapIndex(), 0, local.numReducers());
    }
    throw new IllegalArgumentException(
        "a partition is read by " + rows.spec().getClass().getName());
  }

  private static List<?> list(Object seq) {
    return ScalaCollections.toList((scala.collection.Iterable<?>) seq);
  }
}
