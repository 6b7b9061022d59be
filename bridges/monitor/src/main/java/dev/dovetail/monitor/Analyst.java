package dev.dovetail.monitor;

import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.text.Wording;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Collects and analyses the reports of the jobs that somebody is reading, one job at a time. A job
 * that nobody reads costs no analysis and holds no decoded report.
 */
final class Analyst {
  private static final System.Logger LOG = System.getLogger(Analyst.class.getName());
  private static final long READ_FOR_NANOS = 5_000_000_000L;
  private static final long STEP_MILLIS = 100;
  private static final long LEAST_PAUSE_NANOS = 2_000_000_000;
  private static final long MOST_COLLECTING_NANOS = 5_000_000_000L;

  /** The pause after an analysis is so many times as long as the analysis took. */
  private static final int PAUSE_RATIO = 3;

  /** A larger job's decoded reports are dropped before the next are decoded. */
  private static final int MOST_RANKS_HELD_TWICE = 128;

  /**
   * An analysis, and how many nanoseconds ago its reports were taken. The run may have been
   * dropped.
   */
  record Result(JobAnalysis analysis, long ageNanos, @Nullable RunReport run) {}

  private static final class Reading {
    long readAt;
    int readers;

    /** Readers that hold the run. */
    int holders;

    boolean collecting;

    /** When the next collection begins, or the present one ends at the latest. */
    long dueAt;

    long takenAt;
    @Nullable JobAnalysis analysis;
    @Nullable RunReport run;
  }

  private final LongSupplier clock;
  private final Map<MonitoredJob, Reading> readings = new LinkedHashMap<>();

  Analyst(LongSupplier clock) {
    this.clock = clock;
  }

  /**
   * Returns a job's latest analysis, after waiting so long for one that is current. A caller that
   * needs the run and gets it must {@link #release} it.
   */
  synchronized @Nullable Result read(MonitoredJob job, boolean needsRun, Duration timeout)
      throws InterruptedException {
    Reading reading = readings.computeIfAbsent(job, any -> new Reading());
    long deadline = System.nanoTime() + timeout.toNanos();
    reading.readers++;
    notifyAll();
    try {
      while (System.nanoTime() - deadline < 0
          && (reading.analysis == null
              || (needsRun && reading.run == null)
              || (job.state().isOver() && reading.analysis.reportCount() != job.reportCount()))) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } finally {
      reading.readers--;
      reading.readAt = clock.getAsLong();
    }
    reading.holders += needsRun && reading.run != null ? 1 : 0;
    return reading.analysis == null
        ? null
        : new Result(reading.analysis, reading.readAt - reading.takenAt, reading.run);
  }

  synchronized void release(MonitoredJob job) {
    Objects.requireNonNull(readings.get(job)).holders--;
  }

  /** Collects and analyses reports when they are due, until the thread is interrupted. */
  void run() {
    try {
      while (true) {
        awaitReadJobs().forEach(this::step);
        Thread.sleep(STEP_MILLIS);
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized Map<MonitoredJob, Reading> awaitReadJobs() throws InterruptedException {
    readings
        .values()
        .removeIf(
            reading ->
                reading.readers + reading.holders == 0
                    && clock.getAsLong() - reading.readAt > READ_FOR_NANOS);
    while (readings.isEmpty()) {
      wait();
    }
    return new LinkedHashMap<>(readings);
  }

  private void step(MonitoredJob job, Reading reading) {
    long now = clock.getAsLong();
    JobAnalysis last = reading.analysis;
    JobState state = job.state();
    if (!reading.collecting && (now >= reading.dueAt || (state.isOver() && last != null))) {
      if (state.isOver()
          && last != null
          && reading.run != null
          && last.reportCount() == job.reportCount()) {
        return;
      }
      job.wantReports();
      reading.collecting = true;
      reading.dueAt = now + MOST_COLLECTING_NANOS;
    }
    if (reading.collecting
        && (now >= reading.dueAt || state.isOver() || !job.awaitsReports())
        && makeRoom(state, reading)) {
      reading.collecting = false;
      analyse(job, reading);
      reading.dueAt =
          clock.getAsLong() + Math.max(LEAST_PAUSE_NANOS, PAUSE_RATIO * (clock.getAsLong() - now));
    }
  }

  /** Returns false while a large job's decoded reports are in use. */
  private synchronized boolean makeRoom(JobState state, Reading reading) {
    if (state.ranks.size() > MOST_RANKS_HELD_TWICE && reading.holders == 0) {
      reading.run = null;
    }
    return state.ranks.size() <= MOST_RANKS_HELD_TWICE || reading.run == null;
  }

  private void analyse(MonitoredJob job, Reading reading) {
    long takenAt = clock.getAsLong();
    long count = job.reportCount();

    JobAnalysis.WithRun made;
    try {
      made =
          JobAnalysis.of(
              job.reports(),
              count,
              job.state().ranks.stream().allMatch(JobState.LastUpdate::isClosed));
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.log(System.Logger.Level.WARNING, "cannot analyse job " + Wording.printable(job.name), e);
      made = JobAnalysis.failed(count, e);
    }
    synchronized (this) {
      reading.analysis = made.analysis();
      reading.run = made.run();
      reading.takenAt = takenAt;
      notifyAll();
    }
  }
}
