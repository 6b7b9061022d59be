package dev.dovetail.spark.internal.stage;

import dev.dovetail.engine.Options;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.spark.internal.compat.ScalaCollections;
import dev.dovetail.spark.internal.plugin.ExecutorRanks;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.reflect.ClassTag;

/** Checks that Spark can run a barrier stage of ranks, waits for slots, submits and retries. */
public final class StageRunner {
  private static final Logger LOG = LoggerFactory.getLogger(StageRunner.class);
  private static final long SLOT_POLL_MILLIS = 50;
  private static final int TOKEN_BYTES = 32;
  // Peers notice a dead executor before the scheduler does, and its slots must not be counted.
  private static final long RETRY_PAUSE_MILLIS = 500;

  /** Submits the ranks once. */
  public interface Attempt<T> {
    StageResult<T> run() throws SparkException, InterruptedException;
  }

  private final SparkContext context;
  private final SessionSettings settings;

  /** Refuses an application in which no barrier stage of ranks can run. */
  public StageRunner(SparkSession spark) {
    // By name, because Spark 3.5 has neither of the subclasses of SparkSession.
    if (spark.getClass().getName().startsWith("org.apache.spark.sql.connect.")) {
      throw new IllegalStateException(
          "Dovetail cannot run through Spark Connect, which has no barrier stages for Java: use"
              + " spark-submit");
    }
    context = spark.sparkContext();
    if (allocatesDynamically(context)) {
      throw new IllegalStateException(
          "ranks run as a barrier stage, which Spark refuses under dynamic allocation: set"
              + " spark.dynamicAllocation.enabled=false and ask for a fixed number of executors");
    }
    String plugins =
        context.conf().get("spark.plugins", "")
            + context.conf().get("spark.plugins.defaultList", "");
    if (!plugins.contains(ExecutorRanks.PLUGIN)) {
      throw new IllegalStateException(
          "ranks meet through Dovetail's plugin: start the application with --conf spark.plugins="
              + ExecutorRanks.PLUGIN);
    }
    settings = new SessionSettings(ScalaCollections.toMap(spark.conf().getAll()));
  }

  public SessionSettings settings() {
    return settings;
  }

  /** Returns an input for ranks that read nothing. */
  public RDD<Integer> noInput(int ranks) {
    return JavaSparkContext.fromSparkContext(context)
        .<Integer>parallelize(Collections.emptyList(), ranks)
        .rdd();
  }

  /**
   * Returns how many tasks can run at once. Executors that are still starting get the engine's
   * start timeout to make that at least {@code ranks}.
   */
  public int awaitSlots(int ranks) throws InterruptedException {
    int slots = slots();
    if (slots < ranks && !context.isLocal()) {
      long timeoutNanos = settings.applyTo(Options.builder()).startTimeout().toNanos();
      LOG.warn("{} ranks are waiting for executors, which have {} task slots", ranks, slots);
      long start = System.nanoTime();
      while (slots < ranks && System.nanoTime() - start < timeoutNanos) {
        TimeUnit.MILLISECONDS.sleep(SLOT_POLL_MILLIS);
        slots = slots();
      }
    }
    if (slots < ranks) {
      throw new IllegalStateException(
          ("%d ranks must all run at once, but the executors have %d task slots: ask for fewer"
                  + " ranks or more executor cores, or raise spark.dovetail.start.timeout if"
                  + " executors are still starting")
              .formatted(ranks, slots));
    }
    return slots;
  }

  /** Repeats an attempt whose task failed, which Spark never does for a barrier result stage. */
  public <T> StageResult<T> retry(Attempt<T> attempt) throws SparkException, InterruptedException {
    for (int number = 1; ; number++) {
      try {
        StageResult<T> outcome = attempt.run();
        return new StageResult<>(outcome.value(), outcome.report(), number);
      } catch (SparkException e) {
        // Only its text tells a failed task from a cancelled job.
        boolean taskFailed = String.valueOf(e.getMessage()).contains("failed barrier ResultStage");
        if (!taskFailed || number == settings.attempts()) {
          throw e;
        }
        LOG.warn("attempt {} of {} failed; all ranks start again", number, settings.attempts(), e);
        TimeUnit.MILLISECONDS.sleep(RETRY_PAUSE_MILLIS);
      }
    }
  }

  /**
   * Runs one rank for each partition of the input, and returns their results in order. Spark's
   * checked exceptions pass through undeclared.
   */
  public <I, R extends @Nullable Object> StageResult<List<R>> submit(
      RDD<I> input, RankBody<I, R> body) {
    byte[] token = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(token);
    RankTask<I> task = new RankTask<>(settings, HexFormat.of().formatHex(token), body);
    List<Object[]> answers =
        input
            .barrier()
            .mapPartitions(task, false, ClassTag.<Object[]>apply(Object[].class))
            .toJavaRDD()
            .collect();
    List<RankReport> reports = new ArrayList<>();
    List<R> results = new ArrayList<>();
    for (Object[] answer : answers) {
      reports.add(RankReport.fromBytes((byte[]) answer[0]));
      @SuppressWarnings("unchecked") // the body returned it
      R result = (R) answer[1];
      results.add(result);
    }
    return new StageResult<>(Collections.unmodifiableList(results), RunReport.of(reports), 1);
  }

  /** Spark's own method for this has another parameter type from 4.1 on. */
  private static boolean allocatesDynamically(SparkContext context) {
    return context.conf().getBoolean("spark.dynamicAllocation.enabled", false)
        && (!context.isLocal()
            || context.conf().getBoolean("spark.dynamicAllocation.testing", false));
  }

  private int slots() {
    return context.maxNumConcurrentTasks(context.resourceProfileManager().defaultResourceProfile());
  }
}
