package dev.dovetail.sparklog.internal.output;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.Application;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.verdict.SparkFinding;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.sparklog.internal.verdict.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The report as text. */
public final class SparkText {
  /** Further queries are only counted. */
  private static final int MOST_QUERIES = 10;

  /**
   * A shorter query without a finding or a failed task is only counted, unless it is the longest.
   */
  private static final double LEAST_SHARE = 0.05;

  private SparkText() {}

  public static String of(SparkReport report) {
    List<String> lines = new ArrayList<>(List.of(title(report.application()), summary(report)));
    report.notes().forEach(note -> lines.add("Note: " + note));
    List<Verdict> all = report.longestFirst();
    int shown = 0;
    long otherMillis = 0;
    Map<Verdict.Health, Integer> others = new EnumMap<>(Verdict.Health.class);
    for (Verdict verdict : all) {
      boolean notable =
          verdict.health() != Verdict.Health.HEALTHY
              || verdict.hadFailedTasks()
              || verdict.query().millis() >= LEAST_SHARE * report.application().busyMillis();
      if (shown == 0 || (notable && shown < MOST_QUERIES)) {
        shown++;
        lines.add("");
        lines.addAll(lines(verdict));
      } else {
        otherMillis += verdict.query().millis();
        others.merge(verdict.health(), 1, Integer::sum);
      }
    }
    if (!others.isEmpty()) {
      lines.add("");
      lines.add(
          "The rest took %s in all: %s. --json has every one."
              .formatted(
                  time((double) otherMillis),
                  others.entrySet().stream()
                      .map(count -> Wording.number(count.getValue()) + " " + words(count.getKey()))
                      .collect(Collectors.joining(", "))));
    }
    return printable(lines);
  }

  public static String of(Verdict verdict) {
    return printable(lines(verdict));
  }

  private static String printable(List<String> lines) {
    return lines.stream().map(Wording::printable).collect(Collectors.joining("\n"));
  }

  private static List<String> lines(Verdict verdict) {
    List<String> lines =
        new ArrayList<>(List.of(title(verdict.query()), "Verdict: " + verdict.headline()));
    for (SparkFinding finding : verdict.findings()) {
      if (lines.size() > 2) {
        lines.add("Also: " + finding.text());
      }
      lines.add("  Evidence: " + finding.evidence());
      lines.add("  Try: " + finding.advice());
    }
    if (!verdict.uses().isEmpty()) {
      lines.add(
          verdict.uses().entrySet().stream()
              .map(use -> Wording.percent(use.getValue()) + " " + use.getKey().words)
              .collect(Collectors.joining(", ", "The time went to ", ".")));
    }
    verdict.stages().stream()
        .max(Comparator.comparingLong(Verdict.StageSpan::millis))
        .ifPresent(
            stage ->
                lines.add(
                    "The longest stage was %s (%s): %s, %s."
                        .formatted(
                            stage.id(),
                            stage.node(),
                            time((double) stage.millis()),
                            Wording.count(stage.tasks(), "task"))));
    scaling(verdict).ifPresent(lines::add);
    return lines;
  }

  static String words(Verdict.Health health) {
    return switch (health) {
      case HEALTHY -> "with no finding";
      case SLOW -> "with a finding";
      case FAILED -> "failed";
      case UNKNOWN -> "unfinished or not judged";
    };
  }

  static Optional<String> scaling(Verdict verdict) {
    return verdict
        .twice()
        .map(
            twice ->
                "Estimated time with "
                    + verdict
                        .half()
                        .map(
                            half ->
                                "half the executors (%s): %s; with "
                                    .formatted(half.executors(), time(half.millis())))
                        .orElse("")
                    + "twice the executors (%s): %s%s."
                        .formatted(
                            twice.executors(),
                            time(twice.millis()),
                            twice.limit().isEmpty() ? "" : ", since " + twice.limit()));
  }

  static String name(QueryInfo query) {
    return (query.sql() ? "Query " : "Job ") + query.id();
  }

  static String title(QueryInfo query) {
    return "%s, %s%s%s"
        .formatted(
            name(query),
            time((double) query.millis()),
            query.state() == QueryInfo.State.UNFINISHED ? " so far" : "",
            query.description().isEmpty() ? "" : ": " + query.description());
  }

  static String title(Application application) {
    return "Spark application"
        + (application.name().isEmpty() ? "" : " " + application.name())
        + (application.id().isEmpty() ? "" : " (" + application.id() + ")");
  }

  static String summary(SparkReport report) {
    Application application = report.application();
    return "%s%s%s, %s. A query or job was open for %s; the rest is the driver's own code, start-up or idle time. Times after a change are estimates."
        .formatted(
            application.sparkVersion().isEmpty()
                ? ""
                : "Spark " + application.sparkVersion() + ", ",
            time((double) (application.end() - application.start())),
            application.finished() ? "" : " so far",
            Wording.count(application.executors(), "executor"),
            time((double) application.busyMillis()));
  }

  static String time(double millis) {
    return Wording.nanos(millis * 1e6);
  }
}
