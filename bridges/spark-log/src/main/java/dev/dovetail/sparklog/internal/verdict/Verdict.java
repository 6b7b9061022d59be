package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * The judgement of one query.
 *
 * @param replayMillis with nothing changed; empty if there was no replay
 * @param findings in the order in which to mend them
 * @param uses shares of its time, the largest first
 */
public record Verdict(
    QueryInfo query,
    Health health,
    String headline,
    OptionalDouble replayMillis,
    List<SparkFinding> findings,
    Map<TimeUse, Double> uses,
    Optional<Scaling> half,
    Optional<Scaling> twice,
    List<StageSpan> stages,
    boolean hadFailedTasks) {

  /** Only a query whose time is accounted for is healthy. */
  public enum Health {
    HEALTHY,
    SLOW,
    FAILED,
    UNKNOWN
  }

  /** What is kept of a stage once its tasks are dropped. */
  public record StageSpan(
      int id, int attempt, String node, long submitted, long completed, int tasks) {
    public long millis() {
      return completed - submitted;
    }
  }

  public static Verdict of(SparkQuery query) {
    return new Judge(query).verdict();
  }
}
