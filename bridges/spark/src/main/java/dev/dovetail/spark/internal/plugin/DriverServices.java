package dev.dovetail.spark.internal.plugin;

import dev.dovetail.spark.internal.live.LiveVerdicts;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** The plugin's part on the driver: the ranks' rendezvous, and the verdicts on Spark's queries. */
public final class DriverServices implements DriverPlugin {
  private final DriverRendezvous rendezvous = new DriverRendezvous(System::nanoTime);
  private volatile @Nullable LiveVerdicts verdicts;

  @Override
  public Map<String, String> init(SparkContext spark, PluginContext context) {
    verdicts = new LiveVerdicts(spark);
    return Map.of();
  }

  @Override
  public Object receive(Object message) {
    return rendezvous.receive(message);
  }

  @Override
  public void shutdown() {
    LiveVerdicts started = verdicts;
    if (started != null) {
      started.stop();
    }
  }
}
