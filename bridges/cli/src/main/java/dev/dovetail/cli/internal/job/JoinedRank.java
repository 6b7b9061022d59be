package dev.dovetail.cli.internal.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.dovetail.cli.internal.launch.Interruption;
import dev.dovetail.cli.internal.launch.Launch;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.profile.RankReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One rank of a job that {@code run}, {@code profile} or a job manager started. Rank 0 does what a
 * launcher would: it begins and commits the output, and gathers and prints the reports.
 */
final class JoinedRank implements RankRun.Agreement {
  private final Job job;
  private final JobOptions given;
  private final Membership place;
  private Plan plan;
  private @Nullable Outcome gathered;

  JoinedRank(Job job, JobOptions given, Membership place) throws IOException, InterruptedException {
    this.job = job;
    this.given = given;
    this.place = place;
    int ranks = Preflight.ranks(job, OptionalInt.of(place.ranks()));
    plan = new Plan(Launch.randomHex(8), ranks, job.check(ranks));
  }

  int run() throws IOException, InterruptedException {
    Preflight.check(given, place.ranks(), place.rank() == 0);
    Survivors survivors = given.json == null ? null : new Survivors(given.json, place);
    Map<String, String> environment = new HashMap<>(System.getenv());
    if (given.rendezvous != null) {
      environment.put("DOVETAIL_RENDEZVOUS", given.rendezvous);
    }
    Options options = EngineSettings.of(job, plan, given, environment, place.ranksOnHost());
    try (Interruption interruption = Interruption.watch();
        RankRun run = new RankRun(job, given, place, options, environment)) {
      interruption.then(() -> run.stop("interrupted by a signal"));
      RankResult result = run.execute(this);
      Outcome outcome =
          result.failure() == null && gathered != null
              ? succeeded(gathered)
              : failed(result, survivors);
      if (!outcome.badInput()) {
        interruption.sleep(given.linger);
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
    List<RankReport> reports = new ArrayList<>();
    for (byte[] bytes : engine.context().allGather("reports", report.toBytes()).await()) {
      if (place.rank() == 0) {
        reports.add(RankReport.fromBytes(bytes));
      }
    }
    gathered = new Outcome(reports, null, false);
  }

  private Outcome succeeded(Outcome outcome) throws IOException {
    if (place.rank() != 0) {
      return outcome;
    }
    try {
      Outcome committed = outcome.committed(job, plan);
      committed.publish(given);
      return committed;
    } finally {
      job.cleanUp(plan);
    }
  }

  private Outcome failed(RankResult result, @Nullable Survivors survivors)
      throws IOException, InterruptedException {
    Outcome outcome = new Outcome(List.of(), result.failure(), result.badInput());
    outcome.print(given);
    try {
      if (survivors != null) {
        survivors.record(plan.id(), result);
      }
    } finally {
      job.cleanUp(plan);
    }
    return outcome;
  }
}
