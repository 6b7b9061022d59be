package dev.dovetail.spark.internal.rows;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.classic.Dataset;
import scala.jdk.javaapi.CollectionConverters;

/** A repartition's key columns. They are hashed by Spark's own expression, so both agree. */
final class PartitionKeys {
  private final List<BoundReference> keys = new ArrayList<>();

  /** Resolves names as Spark does, whose error for an unknown one lists the columns. */
  PartitionKeys(Dataset<?> input, List<String> names) {
    if (names.isEmpty()) {
      throw new IllegalArgumentException("a repartition needs at least one key column");
    }
    List<Attribute> columns =
        CollectionConverters.asJava(input.queryExecution().analyzed().output());
    List<ExprId> ids = columns.stream().map(Attribute::exprId).toList();
    for (String name : names) {
      int ordinal = ids.indexOf(input.resolve(name).exprId());
      if (ordinal < 0) {
        throw new IllegalArgumentException(
            "key \"" + name + "\" is not a top-level column: add it with withColumn first");
      }
      Attribute column = columns.get(ordinal);
      if (!RowOrdering.isOrderable(column.dataType())) {
        throw new IllegalArgumentException(
            "key \"%s\" has the type %s, whose values Spark cannot compare"
                .formatted(name, column.dataType().simpleString()));
      }
      keys.add(new BoundReference(ordinal, column.dataType(), column.nullable()));
    }
  }

  /** Returns the expression that gives an input row's partition. */
  Expression partitionOfRow(int partitions) {
    return new HashPartitioning(Seqs.of(List.<Expression>copyOf(keys)), partitions)
        .partitionIdExpression();
  }

  /** Returns the same rule in terms of the result's columns. */
  HashPartitioning partitioning(List<Attribute> columns, int partitions) {
    return new HashPartitioning(
        Seqs.of(keys.stream().<Expression>map(key -> columns.get(key.ordinal())).toList()),
        partitions);
  }
}
