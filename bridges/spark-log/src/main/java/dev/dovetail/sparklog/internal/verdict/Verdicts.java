package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.Application;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An application's verdicts, and the tasks of its slowest and latest queries, which the page and
 * the trace draw. Not thread-safe.
 */
public final class Verdicts {
  private static final int SLOWEST = 25;
  private static final int LATEST = 5;

  /** Beyond it, the tasks of the quickest queries are dropped. */
  private static final int MAX_TASKS = 200_000;

  private final int limit;
  private final ArrayDeque<Verdict> latest = new ArrayDeque<>();
  private final ArrayDeque<SparkReport.Detail> recent = new ArrayDeque<>();

  /** The slowest first. */
  private final List<SparkReport.Detail> slowest = new ArrayList<>();

  private long dropped;

  /** Keeps so many of the latest verdicts, besides those of the slowest queries. */
  public Verdicts(int limit) {
    this.limit = limit;
  }

  public void add(SparkQuery query, Verdict verdict) {
    latest.add(verdict);
    if (latest.size() > limit) {
      latest.remove();
      dropped++;
    }
    if (query.info().isNested()) {
      return;
    }
    SparkReport.Detail detail = new SparkReport.Detail(query.withoutOthers(), verdict);
    slowest.add(detail);
    slowest.sort(Comparator.comparingLong(each -> -each.query().info().millis()));
    while (slowest.size() > SLOWEST || (slowest.size() > 1 && tasks(slowest) > MAX_TASKS)) {
      slowest.remove(slowest.size() - 1);
    }
    recent.add(detail);
    while (recent.size() > LATEST || tasks(recent) > MAX_TASKS) {
      recent.remove();
    }
  }

  /** Judges the unfinished queries, and returns them with all that is kept. */
  public SparkReport report(
      Application application, List<SparkQuery> unfinished, List<String> notes, long linesLeftOut) {
    Map<QueryInfo, Verdict> verdicts = new HashMap<>();
    Map<QueryInfo, SparkReport.Detail> details = new HashMap<>();
    latest.forEach(verdict -> verdicts.put(verdict.query(), verdict));
    long beforeSlowest = verdicts.size();
    for (SparkReport.Detail detail : Stream.concat(slowest.stream(), recent.stream()).toList()) {
      verdicts.put(detail.query().info(), detail.verdict());
      details.put(detail.query().info(), detail);
    }
    long missing = dropped - (verdicts.size() - beforeSlowest);
    for (SparkQuery query : unfinished) {
      Verdict verdict = Verdict.of(query);
      verdicts.put(query.info(), verdict);
      if (!query.info().isNested() && details.size() < 2 * SLOWEST) {
        details.put(query.info(), new SparkReport.Detail(query, verdict));
      }
    }
    List<String> allNotes = new ArrayList<>(notes);
    if (missing > 0) {
      allNotes.add(
          "Only the latest and the slowest queries and jobs are kept; "
              + Wording.number(missing)
              + " are left out.");
    }
    Comparator<QueryInfo> byStart =
        Comparator.comparingLong(QueryInfo::start)
            .thenComparing(QueryInfo::sql)
            .thenComparingLong(QueryInfo::id);
    return new SparkReport(
        application,
        verdicts.values().stream().sorted(Comparator.comparing(Verdict::query, byStart)).toList(),
        details.values().stream()
            .sorted(
                Comparator.comparing(
                    detail -> detail.query().info(),
                    Comparator.comparingLong(QueryInfo::millis).reversed().thenComparing(byStart)))
            .toList(),
        allNotes,
        linesLeftOut);
  }

  private static long tasks(Collection<SparkReport.Detail> details) {
    return details.stream().mapToLong(detail -> detail.query().taskCount()).sum();
  }
}
