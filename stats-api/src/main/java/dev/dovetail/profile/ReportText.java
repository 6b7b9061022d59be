package dev.dovetail.profile;

import dev.dovetail.profile.FlightRecord.State;
import dev.dovetail.profile.internal.flight.FlightComparison;
import dev.dovetail.profile.internal.text.RunText;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.verdict.HotKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A run's report and flight records as text for a terminal. */
final class ReportText {

  private static final int MAX_OPERATIONS = 10;
  private static final int RECENT_FLIGHTS = 8;

  private ReportText() {}

  static String report(RunReport run) {
    List<String> lines = new ArrayList<>(List.of(RunText.summary(run.data())));
    RunText.links(run.data()).ifPresent(lines::add);
    lines.addAll(List.of("", RunText.ranks(run.data())));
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
    lines.add(run.verdict());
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
