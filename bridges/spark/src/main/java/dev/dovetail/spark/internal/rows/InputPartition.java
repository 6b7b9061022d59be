package dev.dovetail.spark.internal.rows;

import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.Iterator;

/** A partition of a repartition's input that is not yet computed. */
record InputPartition(RDD<InternalRow> input, Partition partition) {
  Iterator<InternalRow> rows(TaskContext context) {
    return input.iterator(partition, context);
  }
}
