package dev.dovetail.engine.internal.telemetry.profiler;

import static dev.dovetail.engine.internal.telemetry.profiler.CallAccounting.orElse;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.BEGAN_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.NEVER;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.internal.telemetry.host.GcWatch;
import dev.dovetail.engine.internal.telemetry.host.LinuxProbe;
import dev.dovetail.engine.internal.telemetry.host.PauseSource;
import dev.dovetail.engine.internal.telemetry.host.ProcessWatch;
import dev.dovetail.engine.internal.telemetry.trace.CallTracer;
import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.engine.internal.telemetry.trace.StretchSample;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.FlightRecord;
import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.CallTotals;
import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.FailureData;
import dev.dovetail.profile.internal.trace.KeyRows;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.PauseRow;
import dev.dovetail.profile.internal.trace.ProfileData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.WindowData;
import dev.dovetail.stats.Statistics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's profile and flight recorder.
 *
 * <ol>
 *   <li>The progress loop is the only writer of aggregates and windows.
 *   <li>It takes the lock twice an operation and never for a chunk, so a report may miss the latest
 *       chunks of an operation that still runs.
 *   <li>A reader holds the lock only to copy bounded arrays.
 * </ol>
 */
public final class Profiler implements AutoCloseable {
  static final int MAX_EARLIER_WINDOWS = 32;

  private final Statistics statistics;
  private final int rank;
  private final int ranks;
  private final LongSupplier clock;
  private final LongSupplier spillNanosTotal;
  private final Supplier<MemoryUsage> memory;
  private final long[] clockOffsets;
  private final long[] clockErrors;
  private final CallSites callSites = new CallSites();
  private final Overheads overheads;
  private final Object lock = new Object();
  private final FlightRecorder recorder = new FlightRecorder();
  private final ArrayDeque<WindowData> earlier = new ArrayDeque<>();
  private final CallAccounting accounting;
  private final Timeline timeline;
  private final BlameMeter blame;
  private final CallTracer tracer;
  private volatile @Nullable ProcessWatch processWatch;
  private volatile boolean enabled = true;

  private ProfileWindow window;
  private int epoch;
  private long idleSince = NEVER;
  private long lastTick = NEVER;

  /** The suppliers must be quick, and callable from any thread. */
  public Profiler(
      Statistics statistics,
      int rank,
      int ranks,
      LongSupplier nanoClock,
      LongSupplier spillNanosTotal,
      Supplier<MemoryUsage> memory) {
    this.statistics = statistics;
    this.rank = rank;
    this.ranks = ranks;
    this.clock = nanoClock;
    this.spillNanosTotal = spillNanosTotal;
    this.memory = memory;
    this.clockOffsets = new long[ranks];
    this.clockErrors = new long[ranks];
    this.accounting = new CallAccounting(rank, ranks, clockErrors);
    this.timeline = new Timeline(statistics, ranks);
    this.overheads = new Overheads(spillNanosTotal, nanoClock.getAsLong());
    this.blame = new BlameMeter(statistics, rank, ranks, nanoClock.getAsLong());
    this.window = new ProfileWindow(statistics.windowNumber(), ranks);
    this.tracer = new CallTracer(rank, nanoClock, statistics::windowNumber);
  }

  /** Turns the profile on or off. The flight recorder and the traffic totals stay on. */
  public void configure(boolean profile) {
    enabled = profile;
    tracer.setEnabled(profile);
  }

  /** Starts to record this JVM's pauses and its threads' waits for a core, and returns at once. */
  public void watchProcess(String host, int ranksInJvm) {
    LinuxProbe probe = new LinuxProbe(host);
    GcWatch collections = new GcWatch(clock, this::paused);
    watch(collections);
    tracer.setHost(probe);
    ProcessWatch started =
        new ProcessWatch(
            rank,
            ranksInJvm,
            probe,
            collections,
            tracer::lastPointAt,
            this::stopped,
            () -> countBlame(false));
    processWatch = started;
    started.start();
  }

  public CallTracer tracer() {
    return tracer;
  }

  /** Takes the running total of the time that threads waited for memory or for a reload. */
  public void watchStalls(LongSupplier nanosTotal) {
    overheads.stalls = nanosTotal;
  }

  void watch(PauseSource source) {
    overheads.pauses.close();
    overheads.pauses = source;
  }

  void paused(String collector, long start, long nanos) {
    synchronized (lock) {
      timeline.pause(enabled, window.activity(), collector, start, nanos);
    }
    tracer.paused(PauseRow.GC, start, nanos);
  }

  /** From any thread: the process has stood still, and not for a collection. */
  public void stopped(boolean byQuota, long start, long nanos) {
    if (enabled) {
      synchronized (lock) {
        timeline.stopped(window.activity(), byQuota ? "CPU quota" : "stopped", start, nanos);
      }
      tracer.paused(byQuota ? PauseRow.THROTTLED : PauseRow.STOPPED, start, nanos);
    }
  }

  /** Returns the statistics that it records into. */
  public Statistics statistics() {
    return timeline.statistics();
  }

  /** On the user's thread, as it opens an operation. */
  public void recordCallSite(String name) {
    callSites.record(name);
  }

  /** This rank has opened it. Peers that came earlier are in the trace already. */
  public Flight opened(OperationTrace trace, long serial) {
    synchronized (lock) {
      CallSites.Site site = callSites.get(trace.name());
      return recordStart(
          trace, serial, site, site == null ? 0 : site.nextOccurrence(trace.epoch()));
    }
  }

  /** The same for an operation of a query, which counts its own calls and keeps its own sums. */
  public Flight opened(
      OperationTrace trace,
      long serial,
      long occurrence,
      OperationAggregate sums,
      StretchSample sample) {
    synchronized (lock) {
      Flight flight = recordStart(trace, serial, callSites.get(trace.name()), occurrence);
      flight.ofQuery = sums;
      flight.querySample = sample;
      return flight;
    }
  }

  private Flight recordStart(
      OperationTrace trace, long serial, CallSites.@Nullable Site site, long occurrence) {
    followWindow();
    trace.spillNanos = -spillNanosTotal.getAsLong();
    Flight flight = recorder.recordStart(trace, occurrence);
    if (trace.epoch() != epoch) {
      epoch = trace.epoch();
      callSites.startEpoch(epoch);
    }
    long began = trace.get(rank, BEGAN_AT);
    began = began == NEVER ? clock.getAsLong() : began;
    flight.serial = serial;
    flight.callSite = site == null ? "" : site.location;
    flight.idleSince = orElse(idleSince, began);
    idleSince = Math.max(idleSince, began);
    flight.windowNumber = window.number();
    flight.aggregate = enabled ? window.aggregate(trace, flight.callSite, began) : null;

    return flight;
  }

  public void sent(Flight flight, int peer, int payloadBytes) {
    messageSent(peer, payloadBytes);
    OperationAggregate aggregate = aggregateOf(flight);
    if (aggregate != null) {
      aggregate.chunk(payloadBytes);
    }
    if (flight.ofQuery != null) {
      flight.ofQuery.chunk(payloadBytes);
    }
  }

  public void partition(Flight flight, int partition, long payloadBytes) {
    flight.trace().addPartition(partition, payloadBytes);
    OperationAggregate aggregate = aggregateOf(flight);
    if (aggregate != null) {
      aggregate.partition(partition, payloadBytes);
    }
    if (flight.ofQuery != null) {
      flight.ofQuery.partition(partition, payloadBytes);
    }
  }

  public void keys(Flight flight, KeyRows keys) {
    OperationAggregate aggregate = aggregateOf(flight);
    if (aggregate != null) {
      aggregate.addKeys(keys);
      if (flight.ofQuery != null) {
        flight.ofQuery.addKeys(keys);
      }
    }
  }

  /** An operation that outlives its window counts in the one in which it ends. */
  private @Nullable OperationAggregate aggregateOf(Flight flight) {
    if (flight.windowNumber != window.number() && flight.aggregate != null) {
      synchronized (lock) {
        flight.windowNumber = window.number();
        flight.aggregate = window.aggregate(flight.trace(), flight.callSite, clock.getAsLong());
      }
    }
    return flight.aggregate;
  }

  public void ended(Flight flight) {
    OperationTrace trace = flight.trace();
    trace.spillNanos += spillNanosTotal.getAsLong();
    tracer.ended(trace, flight.serial, flight.occurrence, rank, ranks, flight.querySample);
    synchronized (lock) {
      followWindow();

      OperationAggregate aggregate = aggregateOf(flight);
      long end = trace.endedAt();
      if (aggregate != null) {
        CallTotals call = accounting.account(trace, flight.idleSince, overheads.newGcNanos(end));
        overheads.charge(call);
        aggregate.add(call);
        if (flight.ofQuery != null) {
          flight.ofQuery.add(call);
        }
        blame.add(call);
        window.span(accounting.firstBegan(), end);
        timeline.operation(window.activity(), trace, call, accounting.lastPeer());
      } else {
        window.span(orElse(trace.get(rank, BEGAN_AT), end), end);
      }
      idleSince = end;
      recorder.recordEnd(flight);
    }
  }

  public void messageSent(int peer, int payloadBytes) {
    followWindow();
    window.sent(peer, payloadBytes);
  }

  /** On the user's thread. */
  public void consumed(long nanos) {
    overheads.consumed(nanos);
  }

  public void clockOffset(int peer, long offsetNanos, long errorNanos) {
    synchronized (lock) {
      clockOffsets[peer] = offsetNanos;
      // An offset of exactly zero means that the two ranks read one host's clock.
      clockErrors[peer] = offsetNanos == 0 ? 0 : errorNanos;
    }
  }

  public void tick(long now) {
    overheads.pauses.tick();
    long used = enabled ? memory.get().usedBytes() : 0;
    synchronized (lock) {
      followWindow();
      lastTick = now;
      idleSince = orElse(idleSince, now);
      if (enabled) {
        timeline.sample(window.activity(), now, spillNanosTotal.getAsLong(), used);
      }
    }
  }

  private void followWindow() {
    long number = statistics.windowNumber();
    if (number != window.number()) {
      synchronized (lock) {
        keep(earlier, window.freeze());
        window = new ProfileWindow(number, ranks);
        if (recorder.idle()) {
          // What happened before the clear is no evidence about the new window.
          idleSince = Math.max(idleSince, lastTick);
          overheads.resetBaseline();
        }
      }
    }
  }

  private static void keep(ArrayDeque<WindowData> windows, WindowData closed) {
    if (closed.aggregates().isEmpty()) {
      return;
    }
    int aggregates = closed.aggregates().size();
    for (WindowData kept : windows) {
      aggregates += kept.aggregates().size();
    }
    while (windows.size() >= MAX_EARLIER_WINDOWS || aggregates > 2 * ProfileWindow.MAX_AGGREGATES) {
      aggregates -= windows.removeFirst().aggregates().size();
    }
    windows.addLast(closed);
  }

  /**
   * Returns what is known now, with users' gauges as last polled. Any thread may call it, also
   * after {@link #close}.
   */
  public RankData report(
      int resets, int statisticsInstances, @Nullable Failure failure, List<RankData> queries) {
    Statistics.Reader reader = statistics.withGaugeTimeout(Duration.ZERO);
    CallTrace trace = tracer.copy();
    ProfileData profile;
    long spanNanos;
    List<FlightRecorder.Entry> flights;
    EventRing events;
    synchronized (lock) {
      // Only the progress loop may replace the window, and it has not always seen the last clear.
      long number = statistics.windowNumber();
      ArrayDeque<WindowData> closed = earlier.clone();
      ProfileWindow open = window;
      if (number != open.number()) {
        keep(closed, open.freeze());
        open = new ProfileWindow(number, ranks);
      }
      Activity activity = open.activity();
      profile =
          new ProfileData(
              enabled,
              open.sentBytes(),
              open.freeze(),
              List.copyOf(closed),
              activity == null ? null : activity.copy(),
              clockOffsets.clone(),
              clockErrors.clone());
      spanNanos =
          trace == null || trace.steps().size() == 0
              ? profile.window().spanNanos()
              : open.spanUntil(trace.lastAt());
      flights = recorder.entries();
      events = timeline.events();
    }
    return new RankData(
        rank,
        ranks,
        resets,
        statisticsInstances,
        memory.get(),
        reader.snapshot(),
        reader.lifetime(),
        failure == null ? null : toData(failure),
        spanNanos / 1e9,
        0,
        0,
        profile,
        FlightRecorder.describe(flights, rank, ranks, clock.getAsLong()),
        events.events(),
        events.dropped(),
        trace,
        null,
        queries);
  }

  /** Returns a running operation, or else the last, if there was one. Any thread may call it. */
  public @Nullable LatestOperation latestOperation() {
    synchronized (lock) {
      return recorder.latest(rank, clock.getAsLong());
    }
  }

  /** Returns how long ago the loop last ticked. Any thread may call it. */
  public long sinceTickNanos() {
    synchronized (lock) {
      long now = clock.getAsLong();
      return now - orElse(lastTick, now);
    }
  }

  /** Returns a query's profile, from its own sums and this rank's knowledge of the clocks. */
  public ProfileData profileOf(long[] sentBytes, WindowData sums, @Nullable Activity activity) {
    synchronized (lock) {
      return new ProfileData(
          enabled, sentBytes, sums, List.of(), activity, clockOffsets.clone(), clockErrors.clone());
    }
  }

  /** Describes an operation that has ended. Any thread may call it. */
  public FlightRecord describe(OperationTrace trace, long occurrence) {
    return FlightRecorder.toRecord(trace, occurrence, rank, ranks, clock.getAsLong());
  }

  @SuppressWarnings("EnumOrdinal") // as FailureData defines it
  public static FailureData toData(Failure failure) {
    return new FailureData(failure.kind().ordinal(), failure.rank().orElse(-1), failure.text());
  }

  /** Stops watching the collector, and counts the blame of the last few seconds. */
  @Override
  public void close() {
    ProcessWatch watching = processWatch;
    if (watching != null) {
      watching.close();
    }
    overheads.pauses.close();
    countBlame(true);
  }

  /** Judges the last few seconds if that is due. It may take long, so the loop must not call it. */
  void countBlame(boolean evenIfEarly) {
    OperationAggregate recent;
    synchronized (lock) {
      recent = blame.take(clock.getAsLong(), evenIfEarly);
    }
    if (recent != null) {
      blame.judge(recent);
    }
  }
}
