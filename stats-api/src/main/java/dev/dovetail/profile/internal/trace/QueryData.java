package dev.dovetail.profile.internal.trace;

import java.util.List;
import java.util.Map;

/**
 * What a rank's report of a query has beyond any report. Both lists start with the query itself.
 *
 * @param number rank 0's for it, which tells it from others of its name; 0 if that is unknown
 * @param wallOffset what turns the rank's instants into nanoseconds since 1970
 * @param droppedSpans the later calls, which count only in the operators' sums
 * @param traceContexts by rank, of those that gave one
 */
public record QueryData(
    int number,
    boolean running,
    long wallOffset,
    List<OperatorData> operators,
    List<SpanData> spans,
    long droppedSpans,
    Map<Integer, String> traceContexts) {
  public String name() {
    return operators.get(0).name();
  }

  public long start() {
    return spans.get(0).start();
  }
}
