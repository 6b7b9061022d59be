package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.input.ErrorText;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A rank in the launcher's own JVM. */
final class RankThread implements RankHandle {
  private final RankRun run;
  private final Thread thread;
  private final Semaphore released = new Semaphore(0);
  private volatile @Nullable RankResult result;

  RankThread(int rank, RankRun run, Plan plan, Runnable onResult, PrintWriter err) {
    this.run = run;
    thread = new Thread(() -> runUntilReleased(plan, onResult, err), "dovetail-rank-" + rank);
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public @Nullable RankResult result() {
    return result;
  }

  @Override
  public long progress() {
    return run.progress();
  }

  @Override
  public boolean pollHeartbeat() {
    return thread.isAlive();
  }

  @Override
  public void stop() {
    run.stop("the run was stopped");
  }

  @Override
  public void kill() {
    stop();
  }

  @Override
  public void release() {
    released.release();
  }

  @Override
  public boolean awaitEnd(Duration limit) throws InterruptedException {
    thread.join(Math.max(1, limit.toMillis()));
    return !thread.isAlive();
  }

  private void runUntilReleased(Plan plan, Runnable onResult, PrintWriter err) {
    try (run) {
      result = run.execute(engine -> plan);
      onResult.run();
      released.acquireUninterruptibly();
    } catch (IOException e) {
      ErrorText.print(err, ErrorText.describe(e));
    }
  }
}
