package dev.dovetail.profile.internal.trace;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.stats.Snapshot;
import java.util.List;
import java.util.function.Consumer;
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

  /** Returns a copy that differs in the fields that {@code changes} sets. */
  public RankData with(Consumer<Copy> changes) {
    Copy copy = new Copy();
    changes.accept(copy);
    return new RankData(
        rank,
        ranks,
        resets,
        statisticsInstances,
        memory,
        copy.window,
        copy.lifetime,
        failure,
        copy.seconds,
        copy.rowsIn,
        copy.rowsOut,
        copy.profile,
        copy.flights,
        copy.events,
        copy.droppedEvents,
        copy.trace,
        copy.query,
        copy.queries);
  }

  public RankData with(@Nullable CallTrace newTrace, List<FlightData> newFlights) {
    return with(
        copy -> {
          copy.trace = newTrace;
          copy.flights = newFlights;
        });
  }

  /** The components that a copy may change. Each starts as the original's. */
  public final class Copy {
    public Snapshot window = window();
    public Snapshot lifetime = lifetime();
    public double seconds = seconds();
    public long rowsIn = rowsIn();
    public long rowsOut = rowsOut();
    public ProfileData profile = profile();
    public List<FlightData> flights = flights();
    public List<TraceEvent> events = events();
    public long droppedEvents = droppedEvents();
    public @Nullable CallTrace trace = trace();
    public @Nullable QueryData query = query();
    public List<RankData> queries = queries();

    private Copy() {}
  }
}
