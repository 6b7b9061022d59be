package dev.dovetail.profile.internal;

import static dev.dovetail.profile.internal.Accountant.orElse;
import static dev.dovetail.profile.internal.OperationTrace.BEGAN_AT;
import static dev.dovetail.profile.internal.OperationTrace.NEVER;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.internal.CallSites.Site;
import dev.dovetail.profile.internal.FlightRecorder.Flight;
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
 *   <li>The progress loop is the only writer of folds and windows.
 *   <li>It takes the lock twice an operation and never for a chunk, so a report may miss the latest
 *       chunks of an operation that still runs.
 *   <li>A reader holds the lock only to copy bounded arrays.
 * </ol>
 */
public final class Profiler implements Observer, AutoCloseable {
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
  private final Burdens burdens;
  private final Object lock = new Object();
  private final FlightRecorder recorder = new FlightRecorder();
  private final ArrayDeque<WindowData> earlier = new ArrayDeque<>();
  private final Accountant accountant;
  private final Timeline timeline;
  private final BlameMeter blame;
  private volatile boolean enabled = true;

  private Window window;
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
    this.accountant = new Accountant(rank, ranks, clockErrors);
    this.timeline = new Timeline(statistics, ranks);
    this.burdens = new Burdens(spillNanosTotal, nanoClock.getAsLong());
    this.blame = new BlameMeter(statistics, rank, ranks, nanoClock.getAsLong());
    this.window = new Window(statistics.windowNumber(), ranks);
  }

  /** Turns the profile on or off. The flight recorder and the traffic totals stay on. */
  public void configure(boolean profile) {
    enabled = profile;
  }

  /** Starts to record this JVM's pauses, and returns at once. */
  public void watchGarbageCollection() {
    GcWatch watch = new GcWatch(clock, this::paused);
    watch(watch);
    watch.start();
  }

  /** Takes the running total of the time that threads waited for memory or for a reload. */
  public void watchStalls(LongSupplier nanosTotal) {
    burdens.stalls = nanosTotal;
  }

  void watch(PauseSource source) {
    burdens.pauses.close();
    burdens.pauses = source;
  }

  void paused(String collector, long start, long nanos) {
    synchronized (lock) {
      timeline.pause(enabled, window.activity(), collector, start, nanos);
    }
  }

  @Override
  public @Nullable Object opening(String name, OperationKind kind) {
    return callSites.of(name);
  }

  @Override
  public void opened(OperationTrace trace) {
    synchronized (lock) {
      takeOff(trace);
    }
  }

  private Flight takeOff(OperationTrace trace) {
    followWindow();
    Site site = trace.attachment instanceof Site known ? known : null;
    Flight flight = recorder.takeOff(trace, site == null ? 0 : site.nextOccurrence(trace.epoch()));
    if (trace.epoch() != epoch) {
      epoch = trace.epoch();
      callSites.startEpoch(epoch);
    }
    long began = trace.get(rank, BEGAN_AT);
    began = began == NEVER ? clock.getAsLong() : began;
    flight.callSite = site == null ? "" : site.location;
    flight.idleSince = orElse(idleSince, began);
    idleSince = Math.max(idleSince, began);
    flight.windowNumber = window.number();
    flight.fold = enabled ? window.fold(trace, flight.callSite, began) : null;
    trace.attachment = flight;
    return flight;
  }

  @Override
  public void sent(OperationTrace trace, int peer, int partition, int payloadBytes) {
    messageSent(peer, payloadBytes);
    Fold fold = foldOf(trace);
    if (fold != null) {
      fold.chunk(payloadBytes);
    }
  }

  @Override
  public void partition(OperationTrace trace, int partition, long payloadBytes) {
    Fold fold = foldOf(trace);
    if (fold != null) {
      fold.partition(partition, payloadBytes);
    }
  }

  /** An operation that outlives its window counts in the one in which it ends. */
  private @Nullable Fold foldOf(OperationTrace trace) {
    if (!(trace.attachment instanceof Flight flight)) {
      return null;
    }
    if (flight.windowNumber != window.number() && flight.fold != null) {
      synchronized (lock) {
        flight.windowNumber = window.number();
        flight.fold = window.fold(trace, flight.callSite, clock.getAsLong());
      }
    }
    return flight.fold;
  }

  @Override
  public void ended(OperationTrace trace) {
    synchronized (lock) {
      followWindow();
      Flight flight = trace.attachment instanceof Flight known ? known : takeOff(trace);
      Fold fold = foldOf(trace);
      long end = trace.endedAt();
      if (fold != null) {
        Tally call = accountant.account(trace, flight.idleSince, burdens.newGcNanos(end));
        burdens.charge(call);
        fold.add(call);
        blame.add(call);
        window.span(accountant.firstBegan(), end);
        timeline.operation(window.activity(), trace, call, accountant.lastPeer());
      } else {
        window.span(orElse(trace.get(rank, BEGAN_AT), end), end);
      }
      idleSince = end;
      recorder.land(flight, trace);
      trace.attachment = null;
    }
  }

  @Override
  public void messageSent(int peer, int payloadBytes) {
    followWindow();
    window.sent(peer, payloadBytes);
  }

  @Override
  public void consumed(OperationTrace trace, long nanos) {
    burdens.consumed(nanos);
  }

  @Override
  public void clockOffset(int peer, long offsetNanos, long errorNanos) {
    synchronized (lock) {
      clockOffsets[peer] = offsetNanos;
      // An offset of exactly zero means that the two ranks read one host's clock.
      clockErrors[peer] = offsetNanos == 0 ? 0 : errorNanos;
    }
  }

  @Override
  public void tick(long now) {
    burdens.pauses.tick();
    long used = enabled ? memory.get().usedBytes() : 0;
    synchronized (lock) {
      followWindow();
      lastTick = now;
      idleSince = orElse(idleSince, now);
      if (enabled) {
        timeline.sample(window.activity(), now, spillNanosTotal.getAsLong(), used);
        blame.tick(now);
      }
    }
  }

  private void followWindow() {
    long number = statistics.windowNumber();
    if (number != window.number()) {
      synchronized (lock) {
        keep(earlier, window.freeze());
        window = new Window(number, ranks);
        if (recorder.idle()) {
          // What happened before the clear is no evidence about the new window.
          idleSince = Math.max(idleSince, lastTick);
          burdens.forgive();
        }
      }
    }
  }

  private static void keep(ArrayDeque<WindowData> windows, WindowData closed) {
    if (closed.folds().isEmpty()) {
      return;
    }
    int folds = closed.folds().size();
    for (WindowData kept : windows) {
      folds += kept.folds().size();
    }
    while (windows.size() >= MAX_EARLIER_WINDOWS || folds > 2 * Window.MAX_FOLDS) {
      folds -= windows.removeFirst().folds().size();
    }
    windows.addLast(closed);
  }

  /**
   * Returns what is known now, with users' gauges as last polled. Any thread may call it, also
   * after {@link #close}.
   */
  public RankReport report(int resets, int statisticsInstances, @Nullable Failure failure) {
    Statistics.Reader reader = statistics.withGaugeTimeout(Duration.ZERO);
    ProfileData profile;
    List<FlightRecorder.Entry> flights;
    EventRing events;
    synchronized (lock) {
      // Only the progress loop may replace the window, and it has not always seen the last clear.
      long number = statistics.windowNumber();
      ArrayDeque<WindowData> closed = earlier.clone();
      Window open = window;
      if (number != open.number()) {
        keep(closed, open.freeze());
        open = new Window(number, ranks);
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
      flights = recorder.entries();
      events = timeline.events();
    }
    return Reports.of(
        new RankData(
            rank,
            ranks,
            resets,
            statisticsInstances,
            memory.get(),
            reader.snapshot(),
            reader.lifetime(),
            failure,
            profile.window().spanNanos() / 1e9,
            0,
            0,
            profile,
            FlightRecorder.describe(flights, rank, ranks, clock.getAsLong()),
            events.events(),
            events.dropped()));
  }

  /** Stops watching the collector, and counts the blame of the last few seconds. */
  @Override
  public void close() {
    burdens.pauses.close();
    synchronized (lock) {
      blame.flush(clock.getAsLong());
    }
  }
}
