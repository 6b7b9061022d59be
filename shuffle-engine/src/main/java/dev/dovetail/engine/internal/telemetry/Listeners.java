package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.FlightRecord;
import dev.dovetail.profile.RankListener;
import dev.dovetail.profile.RankReport;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import dev.dovetail.stats.internal.FlightRecording;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls users' listeners in order, off the loop. Any thread may call it; only {@link #flush} waits.
 */
public final class Listeners {
  private static final int MAX_QUEUED = 4096;

  /** Operations are many, and leave the rest of the queue to queries and failures. */
  private static final int MAX_QUEUED_FOR_OPERATION = 3072;

  private static final long FLUSH_NANOS = 5_000_000_000L;

  private final int rank;
  private final Statistics statistics;
  private final Executor executor;
  private final List<RankListener> listeners = new CopyOnWriteArrayList<>();
  private final ArrayDeque<Supplier<Consumer<RankListener>>> queue = new ArrayDeque<>();
  private boolean draining;
  private volatile @Nullable Thread drainer;
  private volatile @Nullable Counter dropped;

  Listeners(int rank, Statistics statistics, Executor executor) {
    this.rank = rank;
    this.statistics = statistics;
    this.executor = executor;
  }

  public Registration add(RankListener listener) {
    dropped = statistics.counter(Catalogue.LISTENER_EVENTS_DROPPED);
    listeners.add(listener);
    AtomicBoolean removed = new AtomicBoolean();
    return () -> {
      flush();
      if (removed.compareAndSet(false, true)) {
        listeners.remove(listener);
      }
    };
  }

  /** On the thread that opens a query. */
  public String traceContext(String query) {
    for (RankListener listener : listeners) {
      try {
        String context = listener.traceContext(query);
        if (!context.isEmpty()) {
          return Bodies.truncate(context);
        }
      } catch (RuntimeException e) {
        log(e);
      }
    }
    return "";
  }

  /** Waits a few seconds at most until the listeners have heard all that has happened. */
  public synchronized void flush() {
    long due = System.nanoTime() + FLUSH_NANOS;
    try {
      while (draining && !Thread.currentThread().equals(drainer) && due - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, due - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  boolean isEmpty() {
    return listeners.isEmpty();
  }

  void queryEnded(Supplier<RankReport> report) {
    offer(
        MAX_QUEUED,
        () -> {
          RankReport made = report.get();
          return listener -> listener.queryEnded(made);
        });
  }

  void operationEnded(String query, FlightRecord operation) {
    offer(MAX_QUEUED_FOR_OPERATION, () -> listener -> listener.operationEnded(query, operation));
  }

  /** Tells Flight Recorder too. */
  void failed(String query, Failure failure) {
    if (FlightRecording.hasStarted()) {
      FailureEvent.commit(rank, query, failure);
    }
    offer(MAX_QUEUED, () -> listener -> listener.failed(query, failure));
  }

  private void offer(int most, Supplier<Consumer<RankListener>> event) {
    if (listeners.isEmpty()) {
      return;
    }
    synchronized (this) {
      if (queue.size() >= most) {
        Objects.requireNonNull(dropped).increment();
        return;
      }
      queue.add(event);
      if (draining) {
        return;
      }
      draining = true;
    }
    executor.execute(this::drain);
  }

  private void drain() {
    drainer = Thread.currentThread();
    for (Supplier<Consumer<RankListener>> event; (event = next()) != null; ) {
      try {
        Consumer<RankListener> call = event.get();
        listeners.forEach(listener -> call(call, listener));
      } catch (Throwable thrown) {
        log(thrown);
      }
    }
  }

  private synchronized @Nullable Supplier<Consumer<RankListener>> next() {
    if (queue.isEmpty()) {
      draining = false;
      drainer = null;
      notifyAll();
    }
    return queue.poll();
  }

  private static void call(Consumer<RankListener> call, RankListener listener) {
    try {
      call.accept(listener);
    } catch (Throwable thrown) {
      log(thrown);
    }
  }

  private static void log(Throwable thrown) {
    System.getLogger(RankListener.class.getName())
        .log(System.Logger.Level.WARNING, "a listener failed", thrown);
  }
}
