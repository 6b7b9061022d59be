package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Gauge;
import java.io.File;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/**
 * Two executor processes of two slots each, which get Dovetail as {@code --jars} delivers it. A JVM
 * can run one cluster at a time.
 */
public final class LocalCluster implements AutoCloseable {
  public static final int SLOTS = 4;
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  private final SparkSession spark;

  public LocalCluster() throws IOException {
    this(Map.of());
  }

  /** Starts an application whose settings override the defaults, and waits for its executors. */
  public LocalCluster(Map<String, String> settings) throws IOException {
    SparkConf conf =
        new SparkConf()
            .setMaster("local-cluster[2,2,1024]")
            .set("spark.plugins", DovetailPlugin.class.getName())
            .set("spark.jars", String.join(",", fillSparkHome()))
            .set("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .set("spark.ui.enabled", "false")
            .set("spark.dovetail.ui.port", "0")
            .set("spark.sql.shuffle.partitions", "3")
            .set("spark.dovetail.start.timeout", PATIENCE.toSeconds() + "s");
    settings.forEach(conf::set);
    spark = SparkSession.builder().config(conf).getOrCreate();
    if (!conf.getBoolean("spark.dynamicAllocation.enabled", false)) {
      awaitExecutors();
    }
  }

  /** A session whose settings are its own. */
  public SparkSession newSession() {
    return spark.newSession();
  }

  public void awaitExecutors() {
    var context = spark.sparkContext();
    var profile = context.resourceProfileManager().defaultResourceProfile();
    await().atMost(PATIENCE).until(() -> context.maxNumConcurrentTasks(profile) == SLOTS);
  }

  /** The plugin's metrics by executor, with the JVM's own count of direct memory. */
  public Map<String, Map<String, Long>> metrics() {
    Map<String, Map<String, Long>> byExecutor = new HashMap<>();
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .until(
            () -> {
              context
                  .parallelize(Collections.nCopies(SLOTS, 0), SLOTS)
                  .map(unused -> Map.of(SparkEnv.get().executorId(), metricsHere()))
                  .collect()
                  .forEach(byExecutor::putAll);
              return byExecutor.size() == 2;
            });
    return byExecutor;
  }

  void assertThatRanksLeftNothing() {
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .untilAsserted(
            () ->
                assertThat(metrics().values())
                    .allSatisfy(
                        executor ->
                            assertThat(executor)
                                .containsEntry("ranks-running", 0L)
                                .containsEntry("memory-used", 0L)
                                .containsEntry("memory-pooled", 0L)
                                .containsEntry("spill-disk-used", 0L)));
  }

  /** How many blocks of RDDs the executors store. */
  int storedBlocks() {
    int blocks = 0;
    for (var status : spark.sparkContext().env().blockManager().master().getStorageStatus()) {
      blocks += status.rddBlocks().size();
    }
    return blocks;
  }

  @Override
  public void close() {
    spark.stop();
  }

  private static Map<String, Long> metricsHere() {
    Map<String, Long> values = new HashMap<>();
    Map<String, Gauge> gauges =
        TaskContext.get()
            .getMetricsSources("plugin." + DovetailPlugin.class.getName())
            .head()
            .metricRegistry()
            .getGauges();
    gauges.forEach((name, gauge) -> values.put(name, (Long) gauge.getValue()));
    for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
      values.put("jvm-" + pool.getName(), pool.getMemoryUsed());
    }
    return values;
  }

  /** Links libraries into Spark's folder of jars, and returns this project's own code as jars. */
  private static List<String> fillSparkHome() throws IOException {
    Path home = Path.of(System.getenv("SPARK_HOME"));
    Utils.deleteRecursively(home.toFile());
    Path jars = Files.createDirectories(home.resolve("jars"));
    Files.createFile(home.resolve("RELEASE"));
    List<String> own = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry);
      if (entry.endsWith(".jar") && path.getFileName().toString().startsWith("dovetail-")) {
        own.add(entry);
      } else if (entry.endsWith(".jar")) {
        Files.createSymbolicLink(jars.resolve(path.getFileName()), path);
      } else if (!entry.isEmpty() && Files.isDirectory(path)) {
        String jar = home.resolve("classes-" + own.size() + ".jar").toString();
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        assertThat(tool.run(System.out, System.err, "cf", jar, "-C", entry, ".")).isZero();
        own.add(jar);
      }
    }
    return own;
  }
}
