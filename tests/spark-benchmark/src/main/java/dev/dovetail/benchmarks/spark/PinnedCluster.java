package dev.dovetail.benchmarks.spark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.spark.DovetailPlugin;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** Two executor processes of one slot each, each held to a core of its own, with the plugin. */
final class PinnedCluster implements AutoCloseable {
  static final int EXECUTORS = 2;

  private static final Pattern EXECUTOR_ID = Pattern.compile("--executor-id (\\d+)");

  final SparkSession spark;

  private final URL document;
  private int runs;

  PinnedCluster() throws IOException, InterruptedException {
    spark =
        SparkSession.builder()
            .config(
                new SparkConf()
                    .setMaster("local-cluster[2,1,2048]")
                    .set("spark.plugins", DovetailPlugin.class.getName())
                    .set("spark.dovetail.ui.port", "0")
                    .set("spark.dovetail.slow.query", "1h")
                    .set("spark.executor.extraClassPath", fillSparkHome())
                    .set("spark.executor.memory", "2g")
                    .set("spark.executor.extraJavaOptions", "-Xms2g -XX:+UseSerialGC")
                    // About 100 MiB for sorts and hash tables, so that small inputs can spill.
                    .set("spark.memory.fraction", "0.06")
                    .set("spark.buffer.pageSize", "2m")
                    .set("spark.ui.enabled", "false")
                    .set("spark.sql.autoBroadcastJoinThreshold", "-1"))
            .getOrCreate();
    document =
        URI.create(spark.sparkContext().conf().get("spark.dovetail.ui.url")).resolve("job").toURL();
    awaitExecutors();
    for (ProcessHandle child : ProcessHandle.current().children().toList()) {
      // A command line with Spark's class path is longer than ProcessHandle reads.
      String command =
          Files.readString(Path.of("/proc", Long.toString(child.pid()), "cmdline"))
              .replace('\0', ' ');
      Matcher id = EXECUTOR_ID.matcher(command);
      if (id.find()) {
        new ProcessBuilder("taskset", "-a", "-c", "-p", id.group(1), Long.toString(child.pid()))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start()
            .waitFor();
      }
    }
  }

  /** Starts a process that competes for one executor's core. */
  Process loadCore(int executor) throws IOException {
    return new ProcessBuilder(
            "taskset", "-c", Integer.toString(executor), "sh", "-c", "while :; do :; done")
        .start();
  }

  void removeExecutor(int executor) throws InterruptedException {
    spark.sparkContext().killExecutor(Integer.toString(executor));
    // The driver counts as one.
    while (spark.sparkContext().statusTracker().getExecutorInfos().length > EXECUTORS) {
      Thread.sleep(50);
    }
  }

  /** Runs a query to its end, and returns its seconds. */
  double time(SqlJob job) {
    SparkSession session = spark.newSession();
    job.settings().forEach(session.conf()::set);
    spark.sparkContext().setJobDescription("run " + ++runs);
    var rows = session.sql(job.sql());
    long start = System.nanoTime();
    rows.collectAsList();
    return (System.nanoTime() - start) / 1e9;
  }

  /** Runs a query, and returns what the plugin says of it. */
  JsonNode explain(SqlJob job) throws IOException, InterruptedException {
    time(job);
    while (true) {
      try (InputStream in = document.openStream()) {
        for (JsonNode query : new ObjectMapper().readTree(in).get("queries")) {
          if (query.get("description").asText().equals("run " + runs)
              && !query.get("state").asText().equals("unfinished")) {
            return query;
          }
        }
      }
      Thread.sleep(20);
    }
  }

  @Override
  public void close() {
    spark.stop();
  }

  private void awaitExecutors() throws InterruptedException {
    var context = spark.sparkContext();
    while (context.maxNumConcurrentTasks(context.resourceProfileManager().defaultResourceProfile())
        != EXECUTORS) {
      Thread.sleep(50);
    }
  }

  /** Makes the folder from which Spark starts executors, and returns the class path. */
  private static String fillSparkHome() throws IOException {
    Path home = Path.of(System.getenv("SPARK_HOME"));
    Utils.deleteRecursively(home.toFile());
    Files.createDirectories(home.resolve("jars"));
    Files.createFile(home.resolve("RELEASE"));
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(Collectors.joining(File.pathSeparator));
  }
}
