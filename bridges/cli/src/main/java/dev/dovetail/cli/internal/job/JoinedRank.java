package dev.dovetail.cli.internal.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.launch.Launch;
import dev.dovetail.cli.internal.launch.ShutdownSignal;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One rank of a job that {@code run}, {@code profile} or a job manager started. Rank 0 does what a
 * launcher would: it begins and commits the output, and gathers and prints the reports.
 */
final class JoinedRank implements RankRun.PassHooks {
  private final Job job;
  private final JobOptions given;
  private final Membership place;
  private Plan plan;
  private @Nullable RunOutcome gathered;

  JoinedRank(Job job, JobOptions given, Membership place) throws IOException, InterruptedException {
    this.job = job;
    this.given = given;
    this.place = place;
    int ranks = Preflight.ranks(job, place.ranks());
    plan = new Plan(Launch.randomHex(8), ranks, job.check(ranks));
  }

  int run() throws IOException, InterruptedException {
    if (given.monitor.isAskedFor()) {
      throw new BadInput(
          "--monitor-port is for the command that starts the ranks; under a job manager, run 'dovetail monitor' and set DOVETAIL_MONITOR");
    }
    Preflight.check(given, place.ranks(), place.rank() == 0);
    FailedRunWriter failedRun = given.json == null ? null : new FailedRunWriter(given.json, place);
    Map<String, String> environment = new HashMap<>(System.getenv());
    if (given.rendezvous != null) {
      environment.put("DOVETAIL_RENDEZVOUS", given.rendezvous);
    }
    Options options = EngineSettings.of(job, plan, given, environment, place.ranksOnHost());
    try (ShutdownSignal signal = ShutdownSignal.watch();
        RankRun run = new RankRun(job, given, place, options, environment)) {
      signal.then(() -> run.stop("interrupted by a signal"));
      RankResult result = run.execute(this);
      RunOutcome outcome =
          result.failure() == null && gathered != null
              ? succeeded(gathered)
              : failed(result, failedRun);
      if (!outcome.badInput()) {
        signal.sleep(given.monitor.linger);
      }
      return outcome.status();
    }
  }

  @Override
  public Plan before(Engine engine) throws IOException, InterruptedException {
    if (place.rank() == 0) {
      job.begin(plan);
    }
    byte[] id = engine.context().broadcast("run id", 0, plan.id().getBytes(US_ASCII)).await();
    plan = new Plan(new String(id, US_ASCII), plan.ranks(), plan.text());
    return plan;
  }

  @Override
  public void after(Engine engine, RankReport report) throws IOException, InterruptedException {
    List<RankReport> reports =
        engine.context().gatherReport(0, report).await().map(RunReport::ranks).orElse(List.of());
    gathered = new RunOutcome(reports, null, false);
  }

  private RunOutcome succeeded(RunOutcome outcome) throws IOException {
    if (place.rank() != 0) {
      return outcome;
    }
    try {
      RunOutcome committed = outcome.committed(job, plan);
      committed.publish(given);
      return committed;
    } finally {
      job.cleanUp(plan);
    }
  }

  private RunOutcome failed(RankResult result, @Nullable FailedRunWriter failedRun)
      throws IOException, InterruptedException {
    RunOutcome outcome = new RunOutcome(List.of(), result.failure(), result.badInput());
    outcome.printError(given);
    try {
      if (failedRun != null) {
        failedRun.record(plan.id(), result);
      }
    } finally {
      job.cleanUp(plan);
    }
    return outcome;
  }
}
