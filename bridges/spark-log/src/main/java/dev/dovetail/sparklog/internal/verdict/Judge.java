package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.replay.RepairOrder;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.verdict.SavingText;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.replay.QueryWork;
import dev.dovetail.sparklog.internal.replay.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Judges one query. */
final class Judge {
  /** A replay that is further off than this share, and this time, predicts nothing. */
  private static final double MOST_ERROR = 0.05;

  private static final double LEAST_ERROR_MILLIS = 50;

  /** A repair must save both. Two runs of one Spark query often differ by nearly as much. */
  private static final double LEAST_SHARE = 0.1;

  private static final double LEAST_MILLIS = 500;
  private static final double NANOS = 1e6;

  /** A query that had no task running for more of its stages' time is not called healthy. */
  private static final double MOST_UNEXPLAINED_WAIT = 0.5;

  private final SparkQuery query;
  private final QueryInfo info;
  private final boolean slotsKnown;
  private final String incomplete;
  private final Map<TimeUse, Double> uses;
  private OptionalDouble replayed = OptionalDouble.empty();
  private List<SparkFinding> findings = List.of();
  private Optional<Scaling> half = Optional.empty();
  private Optional<Scaling> twice = Optional.empty();

  Judge(SparkQuery query) {
    this.query = query;
    this.info = query.info();
    uses = TimeUse.shares(query);
    slotsKnown = query.executors().stream().allMatch(executor -> executor.slots() > 0);
    incomplete =
        slotsKnown
            ? query.incomplete()
            : "the start of an executor is missing, and with it its slots";
  }

  Verdict verdict() {
    String unknown = replay();
    if (unknown.isEmpty()) {
      unknown = unexplainedWait();
    }
    Optional<String> failures = Retries.mention(query);
    String noun = "the " + info.noun();
    Verdict.Health health;
    String headline;
    if (info.state() == QueryInfo.State.FAILED) {
      health = Verdict.Health.FAILED;
      headline = noun + " failed: " + Retries.describeFailure(query);
    } else if (!findings.isEmpty()) {
      health = Verdict.Health.SLOW;
      headline =
          (incomplete.isEmpty()
                  ? ""
                  : "cannot tell for sure, because " + incomplete + "; by the rest, ")
              + findings.get(0).text();
    } else if (!unknown.isEmpty() || !incomplete.isEmpty()) {
      health = Verdict.Health.UNKNOWN;
      headline = "cannot tell, because " + (unknown.isEmpty() ? incomplete : unknown);
    } else if (info.state() == QueryInfo.State.UNFINISHED) {
      health = Verdict.Health.UNKNOWN;
      headline =
          noun
              + " has not ended; so far no executor, stage or setting stands out"
              + harmless(failures);
    } else {
      health = Verdict.Health.HEALTHY;
      headline = "no executor, stage or setting held " + noun + " up" + harmless(failures);
    }
    List<Verdict.StageSpan> spans =
        query.stages().stream()
            .map(
                stage ->
                    new Verdict.StageSpan(
                        stage.id(),
                        stage.attempt(),
                        stage.node(),
                        stage.submitted(),
                        stage.completed(),
                        stage.tasks().size()))
            .toList();
    return new Verdict(
        info, health, headline, replayed, findings, uses, half, twice, spans, failures.isPresent());
  }

  /** Returns words on what went wrong at little cost. */
  private String harmless(Optional<String> failures) {
    List<String> faults = Stream.concat(failures.stream(), Spill.mention(query).stream()).toList();
    return faults.isEmpty() ? "" : ", although " + String.join(" and ", faults);
  }

  /** Makes the predictions, or returns why it cannot. */
  private String replay() {
    for (Stage stage : query.stages()) {
      if (stage.missingTasks() > 0) {
        return "stage %s lacks %s"
            .formatted(stage.number(), Wording.count(stage.missingTasks(), "task"));
      }
    }
    QueryWork workload = new QueryWork(query);
    boolean worthJudging = info.millis() >= LEAST_MILLIS && info.state() != QueryInfo.State.FAILED;
    List<Suspect> suspects = worthJudging ? suspects(workload) : List.of();
    replayed = new Scenario(workload).replay();
    if (replayed.isEmpty()) {
      return "its tasks ran on executors that the events do not describe";
    }
    double whole = replayed.getAsDouble();
    double error = Math.abs(whole - info.millis());
    if (error > Math.max(LEAST_ERROR_MILLIS, MOST_ERROR * info.millis())) {
      return "the replay is " + Wording.percent(error / info.millis()) + " off the measured time";
    }
    findings =
        describe(
            RepairOrder.of(
                suspects,
                suspect -> suspect.millis * NANOS,
                repaired -> {
                  Scenario scenario = new Scenario(workload);
                  repaired.forEach(suspect -> suspect.repair.accept(scenario));
                  return NANOS * (repaired.isEmpty() ? whole : scenario.replay().orElse(whole));
                },
                LEAST_MILLIS * NANOS,
                LEAST_SHARE));
    if (slotsKnown && query.taskCount() > 0 && info.state() == QueryInfo.State.SUCCEEDED) {
      half = Scaling.half(workload);
      twice = Scaling.twice(workload);
    }
    return "";
  }

  /** Returns why a query without a finding is still not called healthy, or nothing. */
  private String unexplainedWait() {
    double idle = uses.getOrDefault(TimeUse.NO_SLOT, 0.0);
    return idle > MOST_UNEXPLAINED_WAIT
            && idle * info.millis() > 2 * LEAST_MILLIS
            && info.state() == QueryInfo.State.SUCCEEDED
        ? "its tasks waited for a slot for "
            + Wording.percent(idle)
            + " of the time, and no known cause explains that"
        : "";
  }

  private List<Suspect> suspects(QueryWork workload) {
    List<StageModel> stages =
        workload.stages.stream().map(stage -> new StageModel(workload, stage)).toList();
    List<Optional<Suspect>> found = new ArrayList<>(List.of(DriverTime.find(workload)));
    SlowExecutors executors = new SlowExecutors(query, stages);
    for (StageModel stage : stages) {
      found.add(UnevenTasks.skew(query, stage));
      found.add(UnevenTasks.slowTasks(query, stage, executors));
      found.add(slotsKnown ? PartitionCounts.tooFew(stage) : Optional.empty());
    }
    if (!stages.isEmpty()) {
      found.add(Spill.find(query, stages));
      found.add(TaskWaits.gc(query, stages));
      found.add(TaskWaits.fetch(query, stages));
      Optional<Suspect> retries = Retries.find(query, stages);
      found.add(
          retries.isPresent() || !slotsKnown ? retries : SlotWaits.executorLoss(workload, stages));
    }
    if (!stages.isEmpty() && slotsKnown) {
      found.add(PartitionCounts.tooMany(info, stages));
      found.add(SlotWaits.executorStart(workload, stages));
      found.add(SlotWaits.otherQueries(workload, stages));
      found.add(SlotWaits.locality(stages));
    }

    return Stream.concat(found.stream().flatMap(Optional::stream), executors.suspects().stream())
        .toList();
  }

  private List<SparkFinding> describe(List<RepairOrder.Step<Suspect>> plan) {
    String subject =
        "the " + info.noun() + (info.state() == QueryInfo.State.UNFINISHED ? " so far" : "");
    List<SparkFinding> described = new ArrayList<>();
    for (RepairOrder.Step<Suspect> step : plan) {
      Suspect suspect = step.repair();
      String effect =
          SavingText.effect(
              plan,
              described.size(),
              subject,
              0,
              other -> "the finding \"" + plan.get(other).repair().cause.label() + "\"");
      described.add(
          new SparkFinding(
              suspect.cause,
              suspect.stage == null ? -1 : suspect.stage.id(),
              suspect.stage == null ? 0 : suspect.stage.attempt(),
              suspect.executor == null ? "" : suspect.executor.id(),
              suspect.executor == null ? "" : suspect.executor.host(),
              suspect.node,
              suspect.estimated,
              suspect.millis,
              Math.max(0, step.savesNanos()) / NANOS,
              step.afterNanos() / NANOS,
              "%s %s: %s%s"
                  .formatted(
                      suspect.subject,
                      suspect.fault,
                      effect,
                      suspect.estimated ? " (a rough estimate)" : ""),
              suspect.evidence,
              suspect.advice));
    }
    return List.copyOf(described);
  }
}
