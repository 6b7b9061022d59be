package dev.dovetail.profile;

import dev.dovetail.profile.internal.replay.CriticalPath;
import dev.dovetail.profile.internal.replay.Replay;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.verdict.HotKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A run's verdict and its headline as text. */
final class VerdictText {
  private static final int MAX_FINDINGS = 3;

  private VerdictText() {}

  static String verdict(RunReport run) {
    List<String> lines = new ArrayList<>();
    lines.add("Verdict: " + Wording.printable(headline(run)));
    List<Finding> findings = run.findings();
    for (int i = 0; i < Math.min(MAX_FINDINGS, findings.size()); i++) {
      if (i > 0 || run.error().isPresent()) {
        lines.add("Also: " + findings.get(i).text());
      }
      lines.add("  Evidence: " + findings.get(i).evidence());
      lines.add("  Try: " + findings.get(i).advice());
    }
    if (findings.size() > MAX_FINDINGS) {
      lines.add("And " + Wording.count(findings.size() - MAX_FINDINGS, "lesser finding") + ".");
    }
    Replay replay = run.analysis().replay;
    if (replay != null && !findings.isEmpty()) {
      lines.add("The time went to " + timeByUse(replay) + ".");
    }
    return String.join("\n", lines);
  }

  static String headline(RunReport run) {
    if (run.error().isPresent()) {
      return (run.data().isQuery() ? "the query failed: " : "the run failed: ")
          + run.error().get().text();
    }
    String conclusion = conclusion(run);
    return conclusion
        + HotKey.of(run.data()).stream()
            .limit(1)
            .filter(key -> !conclusion.contains(key.words()))
            .map(
                key ->
                    "; in \"%s\", %s, all on rank %s"
                        .formatted(key.operation(), key.words(), key.rank()))
            .findAny()
            .orElse("")
        + run.analysis().transportAdvice.map(advice -> "; " + advice).orElse("");
  }

  private static String conclusion(RunReport run) {
    String unknown = run.analysis().unknownBecause;
    if (!run.findings().isEmpty()) {
      String first = run.findings().get(0).text();
      return unknown.isEmpty()
          ? imbalance(run).map(text -> text + "; first, ").orElse("") + first
          : "cannot tell for sure, because " + unknown + "; by the totals, " + first;
    }
    if (run.ranks().isEmpty()) {
      return "none, because no rank reported";
    }
    if (run.ranks().stream().noneMatch(rank -> rank.data().profile().enabled())) {
      return "none, because the profile was off";
    }
    if (run.ranks().stream()
        .allMatch(rank -> rank.data().profile().window().aggregates().isEmpty())) {
      List<Finding> earlier = run.analysis().earlierFindings;
      return "none, because the "
          + (run.data().isQuery() ? "query" : "last window")
          + " has no operation"
          + (earlier == null || earlier.isEmpty()
              ? earlierFinding(run)
              : "; earlier, " + earlier.get(0).text());
    }
    if (!unknown.isEmpty()) {
      return "cannot tell, because " + unknown;
    }
    Replay replay = run.analysis().replay;
    return replay == null
        ? "no rank or link stands out in the totals; these reports have no trace to replay"
        : imbalance(run).or(() -> idleRank(replay)).orElse("no rank or link held the others up")
            + "; the time went to "
            + timeByUse(replay)
            + earlierFinding(run);
  }

  private static Optional<String> imbalance(RunReport run) {
    Replay replay = run.analysis().replay;
    return replay == null || !replay.isImbalanced()
        ? Optional.empty()
        : Optional.of(
            "the slowest rank changes from step to step, which costs %s (%s)"
                .formatted(
                    Wording.nanos(replay.imbalanceNanos()),
                    Wording.percent(replay.imbalanceNanos() / replay.nanos())));
  }

  private static Optional<String> idleRank(Replay replay) {
    return replay
        .idleRank()
        .map(
            idle ->
                "no one rank held the others up, but the work is uneven: rank %s waited %s (%s) longer than most"
                    .formatted(
                        idle.rank(),
                        Wording.nanos(idle.nanos()),
                        Wording.percent(idle.nanos() / replay.nanos())));
  }

  private static String timeByUse(Replay replay) {
    return replay.path().shares().entrySet().stream()
        .filter(use -> use.getValue() >= CriticalPath.LEAST_SHOWN_SHARE)
        .map(use -> Wording.percent(use.getValue()) + " " + use.getKey().words())
        .collect(Collectors.joining(", "));
  }

  /** Quotes a finding of the windows before the last, if it cost more than the whole last one. */
  private static String earlierFinding(RunReport run) {
    String costliest = "";
    double most = run.seconds();
    for (OperationProfile operation : run.earlierOperations()) {
      for (Finding finding : operation.findings()) {
        if (finding.seconds() > most) {
          most = finding.seconds();
          costliest =
              "; earlier, in %s \"%s\", %s"
                  .formatted(operation.kind(), operation.name(), finding.text());
        }
      }
    }
    return costliest;
  }
}
