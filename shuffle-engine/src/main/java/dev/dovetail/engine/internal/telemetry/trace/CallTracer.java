package dev.dovetail.engine.internal.telemetry.trace;

import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.PauseRow;
import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Traces one rank's calls. Each of the users' threads adds up its own time, and takes the lock only
 * at a point: when it opens, finishes or has awaited a call. Methods concern the calling thread
 * unless they say otherwise. The points and calls of a query go into its own sample too.
 */
public final class CallTracer {
  private final LongSupplier clock;
  private final LongSupplier windowNumber;
  private final ThreadLocal<ThreadSteps> threads = ThreadLocal.withInitial(ThreadSteps::new);

  private volatile HostProbe host;
  private volatile boolean enabled = true;
  private volatile Supplier<List<StretchSample>> openQueries = List::of;
  private volatile long lastPointAt;

  /** The thread whose callbacks ended last, whose step may end the window. */
  private volatile @Nullable ThreadSteps lastConsumer;

  private long window = -1;
  private int epoch;
  private long points;
  private StretchSample sample = StretchSample.ofWindow();

  /** Of the latest earlier window that had calls. */
  private StretchSample closedSample = StretchSample.ofWindow();

  /**
   * The most that any helping thread has lost since the last point; the next step takes it over.
   */
  private long helperBlocked;

  private int helperBlockedBy;
  private long helperConsuming;

  public CallTracer(int rank, LongSupplier clock, LongSupplier windowNumber) {
    this.clock = clock;
    this.windowNumber = windowNumber;
    this.host = HostProbe.alone(rank);
    this.lastPointAt = clock.getAsLong();
  }

  public void setEnabled(boolean value) {
    enabled = value;
  }

  public void setHost(HostProbe probe) {
    host = probe;
  }

  /** Sets where to ask for the queries that a pause falls into. */
  public void setOpenQueries(Supplier<List<StretchSample>> samples) {
    openQueries = samples;
  }

  /** Returns when any thread last reached a point. */
  public long lastPointAt() {
    return lastPointAt;
  }

  public void opened(long call, long at, @Nullable StretchSample query) {
    point(StepRow.OPEN, call, at, query);
  }

  public void finished(long call, long at, @Nullable StretchSample query) {
    point(StepRow.FINISH, call, at, query);
  }

  /** It begins to wait for a call's end or chunks. */
  public void waitBegan() {
    if (enabled) {
      ThreadSteps steps = threads.get();
      steps.waitBeganAt = clock.getAsLong();
      steps.probe(host, steps.waitBeganAt, false);
    }
  }

  /** Its wait, if it had one, is over; if it has now seen a call's end, that is not negative. */
  public void waitEnded(long call, @Nullable StretchSample query) {
    if (!enabled) {
      return;
    }
    ThreadSteps steps = threads.get();
    long now = clock.getAsLong();
    if (steps.waitBeganAt != ThreadSteps.NEVER) {
      steps.probe(host, now, true);
      if (steps.refusedBy < 0) {
        steps.waited += now - steps.waitBeganAt;
      } else {
        steps.addBlocked(now - steps.waitBeganAt); // it consumes until it can insert again
      }
      steps.waitBeganAt = ThreadSteps.NEVER;
    }
    if (call >= 0) {
      point(StepRow.AWAIT, call, now, query);
    }
  }

  /** It was idle, and now runs the callbacks on a call's end. */
  public void resumed(long call, @Nullable StretchSample query) {
    if (enabled) {
      threads.get().waited = Long.MAX_VALUE / 4;
      point(StepRow.AWAIT, call, clock.getAsLong(), query);
    }
  }

  public void insertRefused(long call, int receiver) {
    ThreadSteps steps = threads.get();
    steps.refusedBy = receiver;
    steps.helping = steps.lastCall < call;
  }

  public void blocked(long nanos) {
    ThreadSteps steps = threads.get();
    if (steps.helping) {
      help(steps, nanos, 0);
    } else {
      steps.addBlocked(nanos);
    }
  }

  public void consumed(long call, long nanos, long until, boolean streaming) {
    ThreadSteps steps = threads.get();
    if (!streaming && steps.lastCall < call) {
      help(steps, 0, nanos);
    } else {
      steps.consuming += nanos;
    }
    steps.consumedUntil = until;
    if (lastConsumer != steps) {
      lastConsumer = steps;
    }
  }

  /** It has waited for memory, or for a chunk to be read back. */
  public void stalled(long nanos) {
    threads.get().stalled += nanos;
  }

  /** It has waited for something that the trace does not hold. */
  public void waitedUntraced(long nanos) {
    threads.get().untraced += nanos;
  }

  /**
   * It has waited for a gather. All ranks leave one together, so a gather before the thread's first
   * call in the window is no part of the window's work, and neither is what came before it.
   */
  public void waitedForGather(long nanos) {
    ThreadSteps steps = threads.get();
    if (!enabled || steps.window == windowNumber.getAsLong()) {
      steps.untraced += nanos;
    } else {
      long now = clock.getAsLong();
      steps.probe(host, now, true);
      steps.beginStep(now);
    }
  }

  /** From any thread: the whole process has stood still, for a {@link PauseRow#KIND}. */
  public void paused(int kind, long at, long nanos) {
    List<StretchSample> queries = openQueries.get();
    synchronized (this) {
      if (enabled) {
        followWindow(at);
        sample.addPause(kind, at, nanos);
        queries.forEach(query -> query.addPause(kind, at, nanos));
      }
    }
  }

  /**
   * In the loop: adds a call that has ended.
   *
   * @param occurrence among the calls of its name, in its query or outside any; 0 if unknown
   */
  public synchronized void ended(
      OperationTrace call,
      long serial,
      long occurrence,
      int rank,
      int ranks,
      @Nullable StretchSample query) {
    if (!enabled) {
      return;
    }
    followWindow(call.endedAt());
    if (call.epoch() != epoch) {
      epoch = call.epoch();
      sample.beginEpoch();
    }
    long inWindow = occurrence;
    if (query != null) {
      CallRows.add(query.present(), call, serial, occurrence, rank, ranks);
      query.callEnded(call.endedAt());
      // Ranks open the calls of different queries in different orders.
      inWindow =
          call.queryNumber == 0 || occurrence == 0
              ? 0
              : ((long) call.queryNumber << Integer.SIZE) + occurrence;
    }
    CallRows.add(sample.present(), call, serial, inWindow, rank, ranks);
    sample.callEnded(call.endedAt());
  }

  /**
   * The window's work is over, unless another call follows. Later copies end there.
   *
   * @param onAnyThread whether that holds even if the caller has made no call
   */
  public synchronized void endWork(boolean onAnyThread) {
    followWindow(clock.getAsLong());
    if (sample.endOfWork.size() == 0) {
      addLastStep(sample.endOfWork, onAnyThread);
    }
  }

  /** As {@link #endWork}, in place of any earlier end. */
  public synchronized void moveEndOfWork() {
    sample.endOfWork.truncate(0);
    endWork(false);
  }

  /** A query's work is over at an instant, unless another of its calls follows. */
  public synchronized void endQuery(StretchSample query, long at, boolean replacing) {
    if (replacing) {
      query.endOfWork.truncate(0);
    }
    if (query.endOfWork.size() == 0) {
      addLastStep(query.endOfWork, query, at);
    }
  }

  /** Returns a query's trace, or null if it has none. It lasts until its end, or else until now. */
  public synchronized @Nullable CallTrace copy(StretchSample query) {
    Rows last = query.endOfWork;
    if (last.size() == 0) {
      last = new Rows(StepRow.WIDTH);
      addLastStep(last, query, clock.getAsLong());
    }
    return query.hasSteps() ? query.copy(last, host) : null;
  }

  /**
   * Returns the window's trace, or null if tracing is off. It lasts until now if the calling thread
   * has made calls, and otherwise until the last call or callback. A window without calls gives the
   * trace of the last one that had some.
   */
  public synchronized @Nullable CallTrace copy() {
    followWindow(clock.getAsLong());
    if (enabled && !sample.hasSteps() && closedSample.hasSteps()) {
      return closedSample.copy(closedSample.endOfWork, host);
    }
    Rows last = sample.endOfWork;
    if (last.size() == 0) {
      last = new Rows(StepRow.WIDTH);
      addLastStep(last, false);
    }
    return enabled ? sample.copy(last, host) : null;
  }

  private void addLastStep(Rows rows, StretchSample query, long at) {
    if (query.hasSteps()) {
      ThreadSteps steps = threads.get();
      steps = steps.query == query ? steps : new ThreadSteps();
      steps.probe(host, at, false);
      steps.addTo(rows, StepRow.END, -1, at);
    }
  }

  private void addLastStep(Rows rows, boolean onAnyThread) {
    if (!sample.hasSteps()) {
      return;
    }
    ThreadSteps steps = threads.get();
    ThreadSteps consumer = lastConsumer;
    long at = clock.getAsLong();
    if (steps.window == window) {
      steps.probe(host, at, false);
    } else if (consumer != null && consumer.consumedUntil > lastPointAt) {
      steps = consumer;
      at = onAnyThread ? at : consumer.consumedUntil;
    } else {
      steps = new ThreadSteps();
      at = onAnyThread ? at : lastPointAt;
    }
    int row = steps.addTo(rows, StepRow.END, -1, at);
    rows.set(row, StepRow.CONSUMING, Math.max(steps.consuming, helperConsuming));
  }

  private void point(int point, long call, long at, @Nullable StretchSample query) {
    if (!enabled) {
      return;
    }
    ThreadSteps steps = threads.get();
    steps.probe(host, at, false);
    synchronized (this) {
      followWindow(at);
      steps.consuming = Math.max(steps.consuming, helperConsuming);
      helperConsuming = 0;
      if (point == StepRow.FINISH && helperBlocked > steps.blocked) {
        steps.refusedBy = helperBlockedBy;
        steps.addBlocked(helperBlocked - steps.blocked);
      }
      helperBlocked = point == StepRow.FINISH ? 0 : helperBlocked;
      sample.addStep(steps, point, call, at);
      if (query != null) {
        query.addStep(steps, point, call, at);
      }
      steps.window = window;
      steps.query = query;
      points++;
      lastPointAt = at;
    }
    steps.lastCall = Math.max(steps.lastCall, call);
    steps.beginStep(at);
  }

  private synchronized void help(ThreadSteps steps, long blocked, long consuming) {
    if (steps.helpedStep != points) {
      steps.helpedStep = points;
      steps.blocked = steps.consuming = 0;
    }
    steps.consuming += consuming;
    helperConsuming = Math.max(helperConsuming, steps.consuming);
    steps.addBlocked(blocked);
    if (steps.blocked > helperBlocked) {
      helperBlocked = steps.blocked;
      helperBlockedBy = steps.blockedBy();
    }
  }

  private void followWindow(long now) {
    long number = windowNumber.getAsLong();
    if (number != window) {
      window = number;
      StretchSample before = sample;
      if (before.hasSteps()) {
        sample = closedSample;
        closedSample = before;
      }
      sample.clear(now, before);
    }
  }
}
