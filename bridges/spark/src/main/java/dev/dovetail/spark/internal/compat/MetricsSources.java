package dev.dovetail.spark.internal.compat;

import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.metrics.source.Source;
import scala.collection.Iterable;

/** {@link TaskContext#getMetricsSources}, whose return type depends on the version of Scala. */
public final class MetricsSources {
  private MetricsSources() {}

  public static List<Source> named(TaskContext task, String name) {
    Object sources;
    try {
      sources = TaskContext.class.getMethod("getMetricsSources", String.class).invoke(task, name);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "cannot list the metrics sources of Spark " + SparkVersion.current().name(), e);
    }
    return ScalaCollections.toList((Iterable<?>) sources).stream().map(Source.class::cast).toList();
  }
}
