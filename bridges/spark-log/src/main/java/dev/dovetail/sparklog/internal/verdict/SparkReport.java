package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.sparklog.internal.model.Application;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import java.util.Comparator;
import java.util.List;

/**
 * All that is said of one Spark application.
 *
 * @param verdicts in the order of the queries' starts
 * @param details of the slowest, the latest and the unfinished queries, the longest first
 * @param notes sentences on what is missing
 */
public record SparkReport(
    Application application,
    List<Verdict> verdicts,
    List<Detail> details,
    List<String> notes,
    long linesLeftOut) {

  /** A query whose tasks are kept. */
  public record Detail(SparkQuery query, Verdict verdict) {}

  /** Returns the verdicts of queries that are not part of another, the longest first. */
  public List<Verdict> longestFirst() {
    return verdicts.stream()
        .filter(verdict -> !verdict.query().isNested())
        .sorted(Comparator.comparingLong(verdict -> -verdict.query().millis()))
        .toList();
  }
}
