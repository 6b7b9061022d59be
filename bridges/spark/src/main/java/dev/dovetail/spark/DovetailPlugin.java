package dev.dovetail.spark;

import dev.dovetail.spark.internal.plugin.DriverServices;
import dev.dovetail.spark.internal.plugin.ExecutorRanks;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;

/**
 * The class to name in {@code spark.plugins}. It explains the application's queries in the driver's
 * log and on a page. It also lets ranks find each other, keeps each executor's statistics from job
 * to job, and shows them in Spark's metrics. Only Spark calls it, on any thread; it holds no
 * buffers.
 */
public final class DovetailPlugin implements SparkPlugin {
  /** For Spark. */
  public DovetailPlugin() {}

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverServices();
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorRanks();
  }
}
