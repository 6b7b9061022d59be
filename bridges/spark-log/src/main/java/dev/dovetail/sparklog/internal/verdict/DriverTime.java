package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.replay.QueryWork;
import dev.dovetail.sparklog.internal.replay.StageWork;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Finds long periods in which a query had no stage to run. */
final class DriverTime {
  /** What planning a stage may take without being a fault. */
  private static final long USUAL_MILLIS = 300;

  private static final long LEAST_MILLIS = 1_000;

  private DriverTime() {}

  static Optional<Suspect> find(QueryWork workload) {
    SparkQuery query = workload.query;
    Map<StageWork, Long> gaps = new LinkedHashMap<>();
    long busyUntil = query.info().start();
    for (StageWork stage : workload.stages) {
      long excess = excess(query, busyUntil, stage.stage().submitted());
      if (excess > 0) {
        gaps.put(stage, excess);
      }
      busyUntil = Math.max(busyUntil, stage.stage().completed());
    }
    // The end of an unfinished query may just be missing.
    long atEnd =
        query.info().state() == QueryInfo.State.SUCCEEDED
            ? excess(query, busyUntil, query.info().end())
            : 0;
    long sum = atEnd + gaps.values().stream().mapToLong(gap -> gap).sum();
    if (sum < LEAST_MILLIS) {
      return Optional.empty();
    }
    Suspect suspect =
        new Suspect(
            SparkCause.DRIVER,
            (double) sum,
            scenario -> {
              // Stages that are submitted together wait for the same work of the driver.
              workload.stages.forEach(
                  stage -> scenario.shortenGap(stage, (double) shared(gaps, stage)));
              scenario.shortenEndGap((double) atEnd);
            });
    Map.Entry<StageWork, Long> longest =
        gaps.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .filter(gap -> gap.getValue() > atEnd)
            .orElse(null);
    String where;
    String advice;
    if (workload.stages.isEmpty()) {
      where = "in a command that ran no stage";
      advice =
          "Take thread dumps of the driver. Such time goes to the catalog, to listing files, or to planning.";
    } else if (longest == null) {
      Stage last =
          Collections.max(
                  workload.stages, Comparator.comparingLong(stage -> stage.stage().completed()))
              .stage();
      suspect.in(last);
      where = "after " + Suspect.name(last);
      advice =
          "The driver commits files or decodes collected rows there: write fewer files, use a committer made for the store, or collect less.";
    } else {
      suspect.in(longest.getKey().stage());
      where = "before " + suspect.subject;
      advice =
          longest.getKey() == workload.stages.get(0)
              ? "The driver plans and lists files there: read fewer files or partitions, shorten a long plan with checkpoint(), or give the driver more cores."
              : "The driver builds broadcasts, plans again and lists files there: lower spark.sql.autoBroadcastJoinThreshold, or raise spark.driver.memory.";
    }
    long most = longest == null ? atEnd : longest.getValue();
    return Optional.of(
        suspect
            .subject("the driver")
            .says(
                "worked while no task ran",
                "The longest such period took %s, %s. The repair leaves %s of each."
                    .formatted(
                        Suspect.time((double) (most + USUAL_MILLIS)),
                        where,
                        Suspect.time(USUAL_MILLIS)),
                advice));
  }

  private static long shared(Map<StageWork, Long> gaps, StageWork stage) {
    long since = stage.stage().submitted() - stage.gap();
    return gaps.entrySet().stream()
        .filter(gap -> gap.getKey().stage().submitted() - gap.getKey().gap() == since)
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  private static long excess(SparkQuery query, long from, long to) {
    return to - from <= USUAL_MILLIS
        ? 0
        : Math.max(0, to - from - USUAL_MILLIS - enclosedMillis(query, from, to));
  }

  /** Before Spark 3.4 nothing ties a nested execution to its parent, which seems idle meanwhile. */
  static long enclosedMillis(SparkQuery query, long from, long to) {
    long covered = 0;
    long until = from;
    for (QueryInfo other :
        query.enclosed().stream().sorted(Comparator.comparingLong(QueryInfo::start)).toList()) {
      if (other.start() >= from && other.end() <= to && other.end() > until) {
        covered += other.end() - Math.max(until, other.start());
        until = other.end();
      }
    }
    return covered;
  }
}
