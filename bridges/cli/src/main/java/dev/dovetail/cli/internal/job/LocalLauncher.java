package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.launch.HostedMonitor;
import dev.dovetail.cli.internal.launch.Launch;
import dev.dovetail.cli.internal.launch.ShutdownSignal;
import dev.dovetail.engine.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Starts a job's ranks on this machine, supervises them, and cleans up after them. */
final class LocalLauncher {
  private static final Duration TICK = Duration.ofMillis(100);
  // If the launcher itself was paused, as by Ctrl-Z, that time says nothing about the ranks.
  private static final Duration LONGEST_STEP = Duration.ofMillis(500);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(20);
  private static final Duration CLOSE_TIMEOUT_AFTER_FAILURE = Duration.ofSeconds(2);

  /** How long a rank's metrics endpoint may wait for Prometheus before it closes. */
  private static final Duration FINAL_SCRAPE_WAIT = Duration.ofSeconds(30);

  private final Job job;
  private final JobOptions given;
  private final List<RankHandle> ranks = new ArrayList<>();
  private final Semaphore resultSignal = new Semaphore(0);

  LocalLauncher(Job job, JobOptions given) {
    this.job = job;
    this.given = given;
  }

  int run() throws IOException, InterruptedException {
    int count = Preflight.ranks(job, given.ranks);
    Launch.requireLocal(count);
    String text = job.check(count);
    Preflight.check(given, count, true);
    try (ShutdownSignal signal = ShutdownSignal.watch();
        HostedMonitor monitor = given.monitor.start(given.spec.commandLine().getErr());
        Launch launch = new Launch(given.rendezvous)) {
      Plan plan = new Plan(launch.id(), count, text);
      Options options = EngineSettings.of(job, plan, given, System.getenv(), count);
      boolean succeeded = false;
      RunOutcome outcome;
      try {
        job.begin(plan);
        start(plan, options, launch, monitor.variables());
        outcome = supervise(options, signal).committed(job, plan);
        Optional.ofNullable(outcome.failure()).ifPresent(failure -> monitor.fail(launch, failure));
        outcome.publish(given);
        succeeded = outcome.failure() == null;
        if (!outcome.badInput() && given.metricsPort != null) {
          signal.sleep(given.monitor.linger);
        }
      } finally {
        end(
            (succeeded ? CLOSE_TIMEOUT : CLOSE_TIMEOUT_AFTER_FAILURE)
                .plus(given.metricsPort == null ? Duration.ZERO : FINAL_SCRAPE_WAIT));
        if (!succeeded) {
          launch.cleanUp(count, options.spillDirectory());
        }
        job.cleanUp(plan);
      }
      if (!outcome.badInput() && given.metricsPort == null) {
        signal.sleep(given.monitor.linger); // with no port of their own, the ranks have ended
      }
      return outcome.status();
    }
  }

  private void start(Plan plan, Options options, Launch launch, Map<String, String> more)
      throws IOException {
    long budget = options.memoryLimit().orElseThrow();
    List<String> command = RankJvm.command(given.spec, launch.folder(), budget);
    Path planFile = launch.folder().resolve(LaunchedRank.PLAN_FILE);
    try {
      Files.writeString(planFile, plan.text());
    } catch (IOException e) {
      throw new IOException("cannot write " + planFile + ": " + e.getMessage(), e);
    }
    for (int rank = 0; rank < plan.ranks(); rank++) {
      Map<String, String> variables = new HashMap<>(System.getenv());
      variables.putAll(launch.variables(rank, plan.ranks()));
      variables.putAll(more);
      variables.put("DOVETAIL_MEMORY_LIMIT", Long.toString(budget));
      if (given.inProcess) {
        Options shared = options.toBuilder().ranksInJvm(plan.ranks()).build();
        Membership place = new Membership(rank, plan.ranks(), plan.ranks());
        RankRun run = new RankRun(job, given, place, shared, variables);
        ranks.add(
            new RankThread(
                rank, run, plan, resultSignal::release, given.spec.commandLine().getErr()));
      } else {
        ranks.add(new RankProcess(rank, command, variables, launch, resultSignal::release));
      }
    }
  }

  private RunOutcome supervise(Options options, ShutdownSignal signal) throws InterruptedException {
    RankSupervisor supervisor = new RankSupervisor(ranks, options);
    try (ProgressBar bar = new ProgressBar(given.spec)) {
      Duration passed;
      do {
        long before = System.nanoTime();
        bar.show(supervisor.progress());
        var unused = resultSignal.tryAcquire(TICK.toNanos(), TimeUnit.NANOSECONDS);
        passed = Duration.ofNanos(Math.min(System.nanoTime() - before, LONGEST_STEP.toNanos()));
      } while (!supervisor.step(passed, signal.happened()));
    }
    return supervisor.outcome();
  }

  private void end(Duration timeout) throws InterruptedException {
    ranks.forEach(RankHandle::release);
    long deadline = System.nanoTime() + timeout.toNanos();
    for (RankHandle rank : ranks) {
      if (!rank.awaitEnd(Duration.ofNanos(deadline - System.nanoTime()))) {
        rank.kill();
        var unused = rank.awaitEnd(timeout);
      }
    }
  }
}
