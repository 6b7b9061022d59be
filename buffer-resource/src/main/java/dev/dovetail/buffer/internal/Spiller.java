package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.MemoryException;
import dev.dovetail.stats.Registration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs spill passes on the spill executor, one at a time, while demand is unmet. */
final class Spiller {
  /** After a pass that freed nothing, refused tries start no other for this long. */
  private static final long BACK_OFF_NANOS = 1_000_000;

  interface SpillTask {
    void run() throws IOException;
  }

  private record Entry(SpillSource source, int priority, long sequence) {}

  private final Ledger ledger;
  private final Admission admission;
  private final Platform platform;
  private final TreeSet<Entry> sources =
      new TreeSet<>(
          Comparator.comparingInt(Entry::priority).reversed().thenComparingLong(Entry::sequence));
  private long sequence;
  private boolean active;
  private boolean rerunRequested;
  private boolean stalled;
  private long stalledAtNanos;
  private volatile @Nullable Thread passThread;
  private volatile Consumer<Throwable> onFailure = failure -> {};

  Spiller(Ledger ledger, Admission admission, Platform platform) {
    this.ledger = ledger;
    this.admission = admission;
    this.platform = platform;
  }

  Registration add(SpillSource source, int priority) {
    Entry entry;
    synchronized (ledger) {
      entry = new Entry(source, priority, sequence++);
      sources.add(entry);
    }
    return () -> {
      synchronized (ledger) {
        sources.remove(entry);
      }
    };
  }

  void onFailure(Consumer<Throwable> listener) {
    onFailure = listener;
  }

  /** A source that waited for memory would be waiting for itself. */
  boolean isInsidePass() {
    return Thread.currentThread().equals(passThread);
  }

  /** Starts a pass if one is needed, unless the last has just freed nothing. */
  void spillUnlessStalled() {
    start(false);
  }

  /** Starts a pass if one is needed. */
  void spillIfNeeded() {
    start(true);
  }

  /** Runs a task on the spill executor. Nobody waits for it, so what it throws is logged. */
  void execute(Runnable task) {
    platform
        .spillExecutor()
        .execute(
            () -> {
              try {
                task.run();
              } catch (RuntimeException e) {
                System.getLogger(Spiller.class.getName())
                    .log(Level.WARNING, "a callback failed on the spill thread", e);
              }
            });
  }

  /** Runs a spill outside the passes. What it throws counts as a pass's failure would. */
  void executeSpill(SpillTask task) {
    execute(
        () -> {
          try {
            task.run();
          } catch (IOException | RuntimeException | Error failure) {
            fail(failure);
          }
        });
  }

  private void start(boolean evenIfStalled) {
    synchronized (ledger) {
      if (active) {
        rerunRequested |= evenIfStalled;
        return;
      }
      if (ledger.closed || sources.isEmpty() || admission.demand() == null) {
        admission.userTryBytes = -1;
        stalled = false;
        return;
      }
      if (stalled && !evenIfStalled && now() - stalledAtNanos < BACK_OFF_NANOS) {
        return;
      }
      active = true;
      admission.spilling = !stalled;
    }
    try {
      platform.spillExecutor().execute(this::pass);
    } catch (RuntimeException | Error noThread) {
      finish(false);
      throw noThread;
    }
  }

  private void pass() {
    Admission.SpillDemand demand;
    List<Entry> candidates;
    synchronized (ledger) {
      demand = ledger.closed ? null : admission.demand();
      admission.userTryBytes = -1;
      rerunRequested = false;
      candidates = List.copyOf(sources);
    }
    boolean progressed = false;
    passThread = Thread.currentThread();
    try {
      progressed = demand == null || spillFrom(candidates, demand);
    } catch (Throwable failure) {
      fail(
          failure instanceof UncheckedIOException e && e.getCause() != null
              ? e.getCause()
              : failure);
    } finally {
      passThread = null;
      if (finish(progressed)) {
        spillIfNeeded();
      }
    }
  }

  /** Asks a source again only if memory was really released, so that none can spin a pass. */
  private boolean spillFrom(List<Entry> candidates, Admission.SpillDemand demand)
      throws IOException {
    long wanted = demand.bytes();
    boolean progressed = false;
    for (Entry entry : candidates) {
      while (wanted > 0) {
        long releases;
        synchronized (ledger) {
          if (ledger.closed || !sources.contains(entry)) {
            break;
          }
          releases = ledger.releases;
        }
        long freed = entry.source().spill(wanted, demand.trigger());
        synchronized (ledger) {
          if (freed <= 0 || ledger.releases == releases) {
            break;
          }
          admission.spilling = true;
        }
        wanted -= freed;
        progressed = true;
      }
    }
    return progressed;
  }

  /** Returns whether another pass is worth trying at once. */
  private boolean finish(boolean progressed) {
    boolean again;
    Runnable wakeUps;
    synchronized (ledger) {
      active = false;
      stalled = !progressed;
      stalledAtNanos = now();
      again = progressed || rerunRequested;
      admission.spilling = false;
      wakeUps = admission.serve(false);
    }
    wakeUps.run();
    return again;
  }

  /** The listener goes first: an engine fails the waiters with an exception of its own. */
  private void fail(Throwable cause) {
    try {
      onFailure.accept(cause);
    } finally {
      String reason = cause instanceof IOException ? cause.getMessage() : cause.toString();
      MemoryException failure = new MemoryException("spilling failed: " + reason, cause);
      Runnable wakeUps;
      synchronized (ledger) {
        wakeUps = admission.failAll(failure);
      }
      wakeUps.run();
    }
  }

  private long now() {
    return platform.nanoClock().getAsLong();
  }
}
