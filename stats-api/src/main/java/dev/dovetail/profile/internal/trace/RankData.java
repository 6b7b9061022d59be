package dev.dovetail.profile.internal.trace;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.stats.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a rank's report holds. Immutable.
 *
 * @param trace null if the profile was off, or the report was saved in format 1
 * @param query null unless this is the report of one query
 * @param queries the reports of the queries that the rank has kept
 */
public record RankData(
    int rank,
    int ranks,
    int resets,
    int statisticsInstances,
    MemoryUsage memory,
    Snapshot window,
    Snapshot lifetime,
    @Nullable FailureData failure,
    double seconds,
    long rowsIn,
    long rowsOut,
    ProfileData profile,
    List<FlightData> flights,
    List<TraceEvent> events,
    long droppedEvents,
    @Nullable CallTrace trace,
    @Nullable QueryData query,
    List<RankData> queries) {

  public RankData {
    flights = List.copyOf(flights);
    events = List.copyOf(events);
    queries = List.copyOf(queries);
  }

  public RankData with(@Nullable CallTrace newTrace, List<FlightData> newFlights) {
    return new RankData(
        rank,
        ranks,
        resets,
        statisticsInstances,
        memory,
        window,
        lifetime,
        failure,
        seconds,
        rowsIn,
        rowsOut,
        profile,
        newFlights,
        events,
        droppedEvents,
        newTrace,
        query,
        queries);
  }

  /** Returns a copy with the figures that only the program knows. */
  public RankData with(double newSeconds, long newRowsIn, long newRowsOut) {
    return new RankData(
        rank,
        ranks,
        resets,
        statisticsInstances,
        memory,
        window,
        lifetime,
        failure,
        newSeconds,
        newRowsIn,
        newRowsOut,
        profile,
        flights,
        events,
        droppedEvents,
        trace,
        query,
        queries);
  }
}
