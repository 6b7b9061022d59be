package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.internal.format.DumpFiles;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one rank: its engine, its passes and its result. One thread calls {@link #execute} and later
 * {@link #close}; any thread may call {@link #stop} and {@link #progress}.
 */
final class RankRun implements AutoCloseable {
  /** The value of {@link #progress} when all passes are done. */
  static final long COMPLETE = 10_000;

  private final Job job;
  private final JobOptions given;
  private final Membership place;
  private final Options options;
  private final Map<String, String> environment;
  private final RankMetrics metrics;
  private final AtomicLong progress = new AtomicLong();
  private volatile @Nullable Engine engine;
  private @Nullable Thread worker;
  private @Nullable String stopReason;
  private @Nullable RankReport report;

  /** What ranks do together around their passes. With a launcher, that is nothing. */
  interface PassHooks {
    Plan before(Engine engine) throws IOException, InterruptedException;

    default void after(Engine engine, RankReport report) throws IOException, InterruptedException {}
  }

  RankRun(
      Job job,
      JobOptions given,
      Membership place,
      Options options,
      Map<String, String> environment) {
    this.job = job;
    this.given = given;
    this.place = place;
    this.options = options;
    this.environment = environment;
    this.metrics = new RankMetrics(given, place.rank());
  }

  /** Does the job. Whatever goes wrong is in the result, and the other ranks have been told. */
  RankResult execute(PassHooks hooks) {
    RankResult result;
    try {
      try {
        becomeStoppable();
        result = new RankResult(work(hooks), null, false);
      } finally {
        becomeUnstoppable();
      }
    } catch (Throwable problem) {
      result = failed(problem);
    }
    report = result.report();
    Engine started = engine;
    if (started != null) {
      metrics.push(started);
    }
    return result;
  }

  /** Makes {@link #execute} return soon. Harmless once it has. */
  synchronized void stop(String reason) {
    if (stopReason != null) {
      return;
    }
    stopReason = reason;
    if (worker != null) {
      Engine started = engine;
      if (started != null && started.failure().isEmpty()) {
        started.abort(new CancellationException(reason));
      }
      worker.interrupt();
    }
  }

  long progress() {
    return progress.get();
  }

  @Override
  public void close() throws IOException {
    try (metrics) {
      Engine started = engine;
      if (started != null) {
        started.close();
      }
      // The engine's own dump knows neither the rows nor the time of the job.
      if (report != null && options.profileDirectory().isPresent()) {
        report.write(DumpFiles.ofCommand(options.profileDirectory().get(), place.rank()));
      }
    }
  }

  private RankReport work(PassHooks hooks) throws IOException, InterruptedException {
    metrics.bind();
    Engine started = startEngine();
    engine = started;
    metrics.attach(started);
    Plan plan = hooks.before(started);
    // Ranks come up at different times, which is no part of the job's window. They also leave the
    // first gather far apart, since it loads classes, and that would count as lateness.
    started.context().gatherStatistics(false).await();
    started.context().gatherStatistics(true).await();
    PassResult pass = pass(plan, started, 0);
    for (int resets = 1; resets <= given.resets; resets++) {
      started.reset();
      pass = pass(plan, started, resets);
    }
    started.audit().requireOneStatistics();
    RankReport done =
        started.report().withSeconds(pass.seconds()).withRows(pass.rowsIn(), pass.rowsOut());
    hooks.after(started, done);
    return done;
  }

  private Engine startEngine() throws IOException, InterruptedException {
    try {
      return Engine.builder()
          .fromEnvironment(EngineSettings.withoutResolved(environment))
          .rank(place.rank(), place.ranks())
          .options(options)
          .statistics(Statistics.create())
          .start();
    } catch (IllegalArgumentException e) {
      throw new BadInput(ErrorText.describe(e), e);
    }
  }

  private PassResult pass(Plan plan, Engine started, int number)
      throws IOException, InterruptedException {
    double span = (double) COMPLETE / (given.resets + 1);
    DoubleConsumer sink = done -> progress.lazySet((long) (span * (number + Math.min(1, done))));
    return job.pass(plan, started, sink, number == given.resets);
  }

  private synchronized void becomeStoppable() throws InterruptedException {
    if (stopReason != null) {
      throw new InterruptedException();
    }
    worker = Thread.currentThread();
  }

  private synchronized void becomeUnstoppable() {
    worker = null;
    Thread.interrupted();
  }

  private RankResult failed(Throwable problem) {
    ErrorText.traceIfAsked(problem);
    Engine started = engine;
    boolean badInput = isBadInput(problem);
    Failure failure =
        badInput
            ? Failure.of(Failure.Kind.ABORTED, place.rank(), ErrorText.describe(problem))
            : blame(problem, started == null ? null : started.failure().orElse(null));
    if (started != null && started.failure().isEmpty() && !(problem instanceof DovetailException)) {
      started.abort(problem);
    }
    return new RankResult(started == null ? null : started.report(), failure, badInput);
  }

  /** The interrupt that stops a rank can make a good file unreadable. */
  private synchronized boolean isBadInput(Throwable problem) {
    return stopReason == null && BadInput.matches(problem);
  }

  private synchronized Failure blame(Throwable problem, @Nullable Failure ofEngine) {
    if (ofEngine != null) {
      return ofEngine;
    }
    if (problem instanceof DovetailException operation && stopReason == null) {
      return operation.failure();
    }
    if (engine == null && problem instanceof IOException && stopReason == null) {
      // The text names the ranks that did not come, or the address; this rank may not be at fault.
      return new Failure(Failure.Kind.PEER_LOST, OptionalInt.empty(), ErrorText.describe(problem));
    }
    String cause = stopReason != null ? stopReason : ErrorText.describe(problem);
    return Failure.of(Failure.Kind.ABORTED, place.rank(), "rank " + place.rank() + ": " + cause);
  }
}
