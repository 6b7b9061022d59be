package dev.dovetail.profile;

import dev.dovetail.profile.FlightRecord.State;
import dev.dovetail.profile.internal.flight.FlightComparison;
import dev.dovetail.profile.internal.replay.CriticalPath;
import dev.dovetail.profile.internal.replay.Replay;
import dev.dovetail.profile.internal.text.RunText;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.verdict.HotKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A run's verdict, report and flight records as text for a terminal. */
final class ReportText {
  private static final int MAX_FINDINGS = 3;
  private static final int MAX_OPERATIONS = 10;
  private static final int RECENT_FLIGHTS = 8;

  private ReportText() {}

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
    Replay replay = run.judged().replay;
    if (replay != null && !findings.isEmpty()) {
      lines.add("The time went to " + account(replay) + ".");
    }
    return String.join("\n", lines);
  }

  static String headline(RunReport run) {
    if (run.error().isPresent()) {
      return (run.data().isQuery() ? "the query failed: " : "the run failed: ")
          + run.error().get().text();
    }
    String judged = judgement(run);
    return judged
        + HotKey.of(run.data()).stream()
            .limit(1)
            .filter(key -> !judged.contains(key.words()))
            .map(
                key ->
                    "; in \"%s\", %s, all on rank %s"
                        .formatted(key.operation(), key.words(), key.rank()))
            .findAny()
            .orElse("")
        + run.judged().transportAdvice.map(advice -> "; " + advice).orElse("");
  }

  private static String judgement(RunReport run) {
    String unknown = run.judged().unknownBecause;
    if (!run.findings().isEmpty()) {
      String first = run.findings().get(0).text();
      return unknown.isEmpty()
          ? moving(run).map(text -> text + "; first, ").orElse("") + first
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
      List<Finding> earlier = run.judged().earlierFindings;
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
    Replay replay = run.judged().replay;
    return replay == null
        ? "no rank or link stands out in the totals; these reports have no trace to replay"
        : moving(run).or(() -> uneven(replay)).orElse("no rank or link held the others up")
            + "; the time went to "
            + account(replay)
            + earlierFinding(run);
  }

  private static Optional<String> moving(RunReport run) {
    Replay replay = run.judged().replay;
    return replay == null || !replay.isImbalanced()
        ? Optional.empty()
        : Optional.of(
            "the slowest rank changes from step to step, which costs %s (%s)"
                .formatted(
                    Wording.nanos(replay.imbalanceNanos()),
                    Wording.percent(replay.imbalanceNanos() / replay.nanos())));
  }

  private static Optional<String> uneven(Replay replay) {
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

  private static String account(Replay replay) {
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

  static String report(RunReport run) {
    List<String> lines =
        new ArrayList<>(List.of(RunText.summary(run.data()), "", RunText.ranks(run.data())));
    run.query().ifPresent(query -> lines.addAll(List.of("", query.tree())));
    addQueries(lines, run.queries());
    addOperations(lines, "Operations", run.data().isQuery() ? List.of() : run.operations());
    if (run.operations().isEmpty()) {
      addOperations(lines, "Operations of earlier windows", run.earlierOperations());
    }
    HotKey.listing(run.data()).forEach(keys -> lines.addAll(List.of("", keys)));
    List<String> divergence = FlightComparison.divergence(run.data());
    if (!divergence.isEmpty()) {
      lines.add("");
      lines.addAll(divergence);
    }
    lines.add("");
    lines.add(verdict(run));
    return String.join("\n", lines) + "\n";
  }

  private static void addQueries(List<String> lines, List<RunReport> queries) {
    if (!queries.isEmpty()) {
      lines.addAll(List.of("", "Queries that were kept, slowest first:"));
    }
    for (RunReport run :
        queries.stream()
            .sorted(Comparator.comparingDouble(RunReport::seconds).reversed())
            .limit(MAX_OPERATIONS)
            .toList()) {
      QueryProfile query = run.query().orElseThrow();
      lines.add(
          "  \"%s\", %s%s: %s"
              .formatted(
                  Wording.printable(query.name()),
                  Wording.seconds(run.seconds()),
                  query.isRunning() ? " so far" : "",
                  Wording.printable(run.headline())));
    }
  }

  private static void addOperations(List<String> lines, String title, List<OperationProfile> all) {
    if (all.isEmpty()) {
      return;
    }
    lines.add("");
    lines.add(title + ", longest first:");
    Comparator<OperationProfile> longestFirst =
        Comparator.comparingDouble(OperationProfile::slowestSeconds).reversed();
    for (OperationProfile operation :
        all.stream().sorted(longestFirst).limit(MAX_OPERATIONS).toList()) {
      lines.add(
          "  %s \"%s\": %s%s, %s, %s"
              .formatted(
                  operation.kind(),
                  Wording.printable(operation.name()),
                  Wording.count(operation.calls(), "call"),
                  operation.failures() == 0 ? "" : " (" + operation.failures() + " failed)",
                  Wording.seconds(operation.slowestSeconds()),
                  Wording.bytes((double) RunData.total(operation.trafficBytes()))));
      if (!operation.callSite().isEmpty()) {
        lines.add("    at " + Wording.printable(operation.callSite()));
      }
      operation.patterns().stream().limit(1).forEach(pattern -> lines.add("    " + pattern));
      if (all.size() > 1) {
        operation.findings().stream().limit(1).forEach(f -> lines.add("    " + f.text()));
      }
    }
    if (all.size() > MAX_OPERATIONS) {
      lines.add("  and " + (all.size() - MAX_OPERATIONS) + " more");
    }
  }

  /** Returns the divergence, and then each rank's latest records. */
  static String flights(RunReport run) {
    List<String> lines = new ArrayList<>(FlightComparison.divergence(run.data()));
    if (lines.isEmpty()) {
      lines.add("No operation is running or has failed.");
    }
    for (RankReport rank : run.ranks()) {
      List<FlightRecord> records = rank.flightRecords();
      lines.add("Rank " + rank.rank() + ", latest last:");
      for (int i = 0; i < records.size(); i++) {
        if (i >= records.size() - RECENT_FLIGHTS || records.get(i).state() == State.RUNNING) {
          lines.add(
              "  " + Wording.seconds(records.get(i).ageSeconds()) + " ago: " + records.get(i));
        }
      }
    }
    return String.join("\n", lines) + "\n";
  }
}
