package dev.dovetail.spark.internal.rows;

import dev.dovetail.spark.internal.compat.SparkVersion;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.LogicalRDD;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Makes the plan of a repartition's result. Spark 4.3 added a last parameter to its constructor.
 */
final class LogicalRddFactory {
  private static final List<Class<?>> PARAMETERS =
      List.of(
          Seq.class,
          RDD.class,
          Partitioning.class,
          Seq.class,
          boolean.class,
          Option.class,
          SparkSession.class,
          Option.class,
          Option.class,
          boolean.class);

  private final Constructor<?> constructor;

  /** Finds the constructor now, so that a build of Spark without it fails before the shuffle. */
  LogicalRddFactory() {
    List<List<Class<?>>> known = List.of(PARAMETERS, PARAMETERS.subList(0, PARAMETERS.size() - 1));
    constructor =
        Arrays.stream(LogicalRDD.class.getConstructors())
            .filter(each -> known.contains(List.of(each.getParameterTypes())))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "LogicalRDD in this build of Spark %s differs from Apache Spark 4.0 to 4.3: use Dataset.repartition"
                            .formatted(SparkVersion.current().name())));
  }

  LogicalRDD create(
      SparkSession spark,
      List<Attribute> columns,
      RDD<InternalRow> rows,
      Partitioning partitioning,
      Statistics size) {
    Object[] arguments = {
      Seqs.of(columns),
      rows,
      partitioning,
      /* outputOrdering */ Seqs.of(List.of()),
      /* isStreaming */ false,
      /* stream */ Option.empty(),
      spark,
      Option.apply(size),
      /* originConstraints */ Option.empty(),
      false
    };
    try {
      return (LogicalRDD)
          constructor.newInstance(Arrays.copyOf(arguments, constructor.getParameterCount()));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Spark refused the plan of a repartition's result", e);
    }
  }
}
