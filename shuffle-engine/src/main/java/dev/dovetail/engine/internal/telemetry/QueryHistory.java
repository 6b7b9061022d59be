package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.engine.internal.telemetry.trace.StretchSample;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Timer;
import dev.dovetail.stats.internal.Catalogue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rank's open queries, and the latest and slowest of those that ended. Any thread may call it.
 */
final class QueryHistory {
  /** How many of each sort a report holds. */
  private static final int KEPT = 8;

  private final Statistics statistics;

  /** By this rank's number for them. */
  private final Map<Integer, QueryRecorder> open = new LinkedHashMap<>();

  private final ArrayDeque<QueryRecorder> latest = new ArrayDeque<>();

  /** The slowest first. */
  private final List<QueryRecorder> slowest = new ArrayList<>();

  private @Nullable Timer succeeded;
  private @Nullable Timer failed;

  QueryHistory(Statistics statistics) {
    this.statistics = statistics;
  }

  synchronized void opened(QueryRecorder query) {
    open.put(query.ownNumber, query);
  }

  synchronized void closed(QueryRecorder query, boolean hasFailed) {
    open.remove(query.ownNumber);
    if (latest.size() == KEPT) {
      latest.removeFirst();
    }
    latest.addLast(query);
    if (slowest.size() < KEPT || query.nanos() > slowest.get(KEPT - 1).nanos()) {
      slowest.add(query);
      slowest.sort(Comparator.comparingLong(QueryRecorder::nanos).reversed());
      slowest.subList(Math.min(KEPT, slowest.size()), slowest.size()).clear();
    }
    if (succeeded == null || failed == null) {
      succeeded = statistics.timer(Catalogue.QUERY_DURATION, Labels.of("outcome", "succeeded"));
      failed = statistics.timer(Catalogue.QUERY_DURATION, Labels.of("outcome", "failed"));
    }
    (hasFailed ? failed : succeeded).record(query.nanos());
  }

  synchronized List<StretchSample> openSamples() {
    return open.values().stream().map(query -> query.sample).toList();
  }

  /** Returns the oldest open ones too. */
  synchronized List<QueryRecorder> kept() {
    return Stream.of(open.values().stream().limit(KEPT), latest.stream(), slowest.stream())
        .flatMap(some -> some)
        .distinct()
        .toList();
  }
}
