package dev.dovetail.benchmarks.verdict;

import dev.dovetail.benchmarks.verdict.Plant.Kind;
import dev.dovetail.profile.Repair;
import dev.dovetail.profile.RunReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Compares verdicts with what removing each cause really did. */
final class Score {
  /** A cause must be named if removing it saves this share of the run. */
  private static final double WORTH = 0.10;

  private static final class Tally {
    int worth;
    int named;
    int namedWithCause;
    final List<Double> errors = new ArrayList<>();
  }

  private final Map<String, Tally> byGroup = new TreeMap<>();
  private final Tally all = new Tally();
  private int healthy;
  private int healthyWithFinding;
  private int planted;
  private int plantedWithInnocent;
  private int unreplayed;

  void add(PlannedJob job, Path folder) throws IOException {
    RunReport slow = RunReport.read(job.reports(folder, job.all()));
    unreplayed += slow.replaySeconds().isEmpty() ? 1 : 0;
    boolean rotating = job.find(Kind.IMBALANCE).isPresent();
    boolean wrong =
        !rotating
            && slow.findings().stream()
                .anyMatch(
                    finding ->
                        job.plants().stream().noneMatch(plant -> plant.rank() == finding.rank()));
    if (job.plants().isEmpty()) {
      healthy++;
      healthyWithFinding += wrong ? 1 : 0;
    } else {
      planted++;
      plantedWithInnocent += wrong ? 1 : 0;
    }
    StringBuilder facts = new StringBuilder();
    for (int i = 0; i < job.plants().size(); i++) {
      wrong |=
          !addCause(
              job,
              job.plants().get(i),
              slow,
              RunReport.read(job.reports(folder, job.all() & ~(1 << i))).seconds(),
              facts);
    }
    if (job.plants().size() == 2) {
      double predicted =
          slow.repairs().isEmpty()
              ? slow.seconds()
              : slow.repairs().get(slow.repairs().size() - 1).secondsAfter();
      double error = Math.abs(predicted / RunReport.read(job.reports(folder, 0)).seconds() - 1);
      all.errors.add(error);
      byGroup.computeIfAbsent("both of two causes", any -> new Tally()).errors.add(error);
      wrong |= error > 0.15;
    }
    if (wrong) {
      System.err.printf(
          Locale.ROOT, "%s took %.2f s%s%n%s%n%n", job, slow.seconds(), facts, slow.verdict());
    }
  }

  /** A cause that is not named counts as a prediction that mending it saves nothing. */
  private boolean addCause(
      PlannedJob job, Plant plant, RunReport slow, double mended, StringBuilder facts) {
    List<Repair> own =
        slow.repairs().stream().filter(repair -> repair.finding().rank() == plant.rank()).toList();
    boolean rotating = plant.kind() == Kind.IMBALANCE;
    boolean named =
        rotating ? slow.headline().startsWith("the slowest rank changes") : !own.isEmpty();
    boolean withCause =
        rotating
            ? named
            : own.stream().anyMatch(repair -> repair.cause().equals(plant.kind().label()));
    double saves =
        rotating
            ? slow.imbalanceSeconds().orElse(0)
            : own.stream().mapToDouble(Repair::savesSeconds).sum();
    double error = Math.abs((slow.seconds() - saves) / mended - 1);
    boolean worth = slow.seconds() - mended >= WORTH * slow.seconds();
    for (Tally tally :
        List.of(
            all,
            group("cause: " + plant.kind().label()),
            group("pattern: " + job.pattern()),
            group(job.computing() ? "time: real work" : "time: sleeps"))) {
      tally.worth += worth ? 1 : 0;
      tally.named += worth && named ? 1 : 0;
      tally.namedWithCause += worth && withCause ? 1 : 0;
      tally.errors.add(error);
    }
    facts.append(
        String.format(
            Locale.ROOT,
            "; without %s %.2f s, predicted %.2f",
            plant.kind().label(),
            mended,
            slow.seconds() - saves));
    return (withCause || !worth) && error <= 0.15;
  }

  void print() {
    System.out.println(
        "| Planted | Worth 10% | Right rank | And right cause | Predictions | Median error | 90th"
            + " percentile |");
    System.out.println("|---|---|---|---|---|---|---|");
    print("all", all);
    byGroup.forEach(Score::print);
    System.out.printf(
        "%nHealthy jobs with a finding: %d of %d. Other jobs in which an innocent rank is named"
            + " too: %d of %d. Not replayed: %d.%n",
        healthyWithFinding, healthy, plantedWithInnocent, planted, unreplayed);
  }

  private Tally group(String name) {
    return byGroup.computeIfAbsent(name, any -> new Tally());
  }

  private static void print(String name, Tally tally) {
    List<Double> errors = tally.errors.stream().sorted().toList();
    if (!errors.isEmpty()) {
      System.out.printf(
          Locale.ROOT,
          "| %s | %d | %d | %d | %d | %.1f%% | %.1f%% |%n",
          name,
          tally.worth,
          tally.named,
          tally.namedWithCause,
          errors.size(),
          100 * errors.get(errors.size() / 2),
          100 * errors.get((int) Math.ceil(0.9 * errors.size()) - 1));
    }
  }
}
