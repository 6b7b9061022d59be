package dev.dovetail.profile;

import dev.dovetail.profile.FlightRecord.State;
import dev.dovetail.profile.internal.flight.FlightComparison;
import dev.dovetail.profile.internal.text.RunText;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.RunData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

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
    return String.join("\n", lines);
  }

  static String headline(RunReport run) {
    if (run.error().isPresent()) {
      return "the run failed: " + run.error().get().text();
    }
    if (!run.findings().isEmpty()) {
      return run.findings().get(0).text();
    }
    if (run.ranks().isEmpty()) {
      return "none, because no rank reported";
    }
    if (run.ranks().stream().noneMatch(rank -> rank.data().profile().enabled())) {
      return "none, because the profile was off";
    }
    if (run.ranks().stream()
        .allMatch(rank -> rank.data().profile().window().aggregates().isEmpty())) {
      return "none, because the last window has no operation" + earlierFinding(run);
    }
    return run.missingRanks().isEmpty()
        ? "no rank or link held the others up"
        : "nothing stands out, but there is no report of " + Wording.ranks(run.missingRanks());
  }

  /** A program that ends with a reset has all its evidence in the windows before the last. */
  private static String earlierFinding(RunReport run) {
    String costliest = "";
    double most = 0;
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
    addOperations(lines, "Operations", run.operations());
    if (run.operations().isEmpty()) {
      addOperations(lines, "Operations of earlier windows", run.earlierOperations());
    }
    List<String> divergence = FlightComparison.divergence(run.data());
    if (!divergence.isEmpty()) {
      lines.add("");
      lines.addAll(divergence);
    }
    lines.add("");
    lines.add(verdict(run));
    return String.join("\n", lines) + "\n";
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
