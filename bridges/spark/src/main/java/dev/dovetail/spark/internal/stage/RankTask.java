package dev.dovetail.spark.internal.stage;

import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.ProgressFunction.Progress;
import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.spark.internal.plugin.ExecutorRanks;
import dev.dovetail.stats.Statistics;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.BarrierTaskInfo;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.Iterator$;

/**
 * Runs one rank in a barrier task. The engine is closed before the task gives its one element, the
 * report's bytes and the body's result, as an array that any of Spark's serializers can write.
 */
record RankTask<I>(SessionSettings settings, String token, RankBody<I, ?> body)
    implements Function1<Iterator<I>, Iterator<Object[]>>, Serializable {
  private static final long KILL_WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long KILL_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  @Override
  public Iterator<Object[]> apply(Iterator<I> input) {
    BarrierTaskContext task = BarrierTaskContext.get();
    ExecutorRanks executor = ExecutorRanks.of(task);
    Statistics statistics = executor.borrow();
    try {
      return Iterator$.MODULE$.single(run(start(task, executor, statistics), task, input));
    } catch (RuntimeException e) {
      if (blamesAnother(e, task)) {
        awaitKill(task);
      }
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException("rank " + task.partitionId() + " failed: " + e, e);
    } finally {
      executor.release(statistics);
    }
  }

  private Object[] run(Engine engine, BarrierTaskContext task, Iterator<I> input) throws Exception {
    RankBody.RowCounts rows = new RankBody.RowCounts();
    @Nullable Object result;
    try (engine) {
      // Spark kills a task by raising a flag, which a thread that waits in the engine cannot see.
      engine.progressThread().add("spark-kill", () -> failIfKilled(task));
      try {
        result = body.run(engine, input, rows);
      } catch (Exception | Error e) {
        if (!blamesAnother(e, task)) {
          engine.abort(e);
        }
        throw e;
      }
    }
    return new Object[] {engine.report().withRows(rows.in, rows.out).toBytes(), result};
  }

  private static boolean blamesAnother(Throwable error, BarrierTaskContext task) {
    return error instanceof DovetailException failed
        && failed.failure().rank().stream().anyMatch(rank -> rank != task.partitionId());
  }

  /** Lets the rank at fault fail first: Spark shows only that task, and then kills the others. */
  private static void awaitKill(BarrierTaskContext task) {
    long start = System.nanoTime();
    while (!task.isInterrupted() && System.nanoTime() - start < KILL_WAIT_NANOS) {
      LockSupport.parkNanos(KILL_POLL_NANOS);
    }
  }

  private static Progress failIfKilled(BarrierTaskContext task) {
    if (task.isInterrupted()) {
      throw new IllegalStateException("Spark killed the task: " + task.getKillReason().get());
    }
    return Progress.IDLE;
  }

  private Engine start(BarrierTaskContext task, ExecutorRanks executor, Statistics statistics)
      throws IOException, InterruptedException {
    // A straggler of an earlier attempt has another id and another token, so it cannot join.
    String job = "stage-" + task.stageId() + "." + task.stageAttemptNumber();
    Options options = settings.applyTo(defaults(task));
    refuseClearText(task, options);
    return Engine.builder()
        .statistics(statistics)
        .options(options)
        .rank(task.partitionId(), task.numPartitions())
        .jobId(job)
        .token(token)
        .rendezvous(
            Rendezvous.allGather(new DriverGather(executor, task, job, options.startTimeout())))
        .start();
  }

  private static void refuseClearText(BarrierTaskContext task, Options options) {
    boolean oneJvm =
        Arrays.stream(task.getTaskInfos()).map(BarrierTaskInfo::address).distinct().count() == 1;
    for (String setting :
        List.of(
            "spark.network.crypto.enabled",
            "spark.authenticate.enableSaslEncryption",
            "spark.ssl.rpc.enabled")) {
      if (!oneJvm && !options.usesTls() && SparkEnv.get().conf().getBoolean(setting, false)) {
        throw new IllegalStateException(
            setting
                + " is on, so rows are not sent in the clear: set spark.dovetail.tls.key.store and spark.dovetail.tls.password");
      }
    }
  }

  private static Options.Builder defaults(BarrierTaskContext task) {
    SparkEnv spark = SparkEnv.get();
    BarrierTaskInfo[] tasks = task.getTaskInfos();
    String here = tasks[task.partitionId()].address();
    long neighbours = Arrays.stream(tasks).filter(each -> each.address().equals(here)).count();
    Options.Builder options =
        Options.builder().ranksInJvm((int) neighbours).spillDirectory(localFolder(spark));
    // Ranks of one JVM stay on loopback.
    return neighbours == tasks.length
        ? options
        : options.bindHost(spark.blockManager().blockManagerId().host());
  }

  /** Picks one of Spark's local folders, in each of which the block manager has a subfolder. */
  private static Path localFolder(SparkEnv spark) {
    File[] subfolders = spark.blockManager().diskBlockManager().localDirs();
    return Path.of(subfolders[ThreadLocalRandom.current().nextInt(subfolders.length)].getParent());
  }
}
