package dev.dovetail.stats;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One series of a gauge: the value last set, or a supplier to ask. Any thread may call it. */
final class GaugeSeries implements Series {
  final Gauge gauge = new Gauge(this);
  private final String name;
  private volatile long value;
  private volatile boolean hasValue;
  private volatile @Nullable Source source;

  // What snapshots show while statistics are disabled; null until a new supplier has been asked.
  private volatile @Nullable Summary frozen = Summary.EMPTY;

  GaugeSeries(String name) {
    this.name = name;
  }

  void set(long level) {
    value = level;
    if (!hasValue) {
      hasValue = true;
    }
  }

  synchronized Registration attach(LongSupplier supplier, boolean builtIn) {
    Source attached = new Source(supplier, builtIn);
    source = attached;
    frozen = null;
    return attached;
  }

  /** Returns the supplier that a snapshot should ask first, if any. */
  @Nullable Source sourceToPoll(boolean enabled) {
    return enabled || frozen == null ? source : null;
  }

  void freeze() {
    frozen = lastValue();
  }

  Summary read(boolean enabled) {
    Summary shown = frozen;
    return enabled || shown == null ? lastValue() : shown;
  }

  private Summary lastValue() {
    return hasValue ? Summary.ofLevel(value) : Summary.EMPTY;
  }

  /** A supplier, which may throw anything or never return. */
  final class Source implements Registration {
    /** Whether it is Dovetail's own, and so quick. */
    final boolean builtIn;

    private final AtomicInteger calls = new AtomicInteger();
    private volatile @Nullable LongSupplier supplier;
    private volatile boolean overdue;
    private volatile boolean warned;

    private Source(LongSupplier supplier, boolean builtIn) {
      this.builtIn = builtIn;
      this.supplier = supplier;
    }

    /** Asks outside the lock, since the supplier may take locks of its own. */
    void poll() {
      LongSupplier asked = supplier;
      if (asked == null || source != this) {
        return;
      }
      calls.incrementAndGet();
      try {
        long level = asked.getAsLong();
        synchronized (GaugeSeries.this) {
          if (source == this) {
            set(level);
            frozen = frozen == null ? lastValue() : frozen;
          }
        }
      } catch (Throwable thrown) {
        if (thrown instanceof InterruptedException) {
          Thread.currentThread().interrupt();
        }
        warnOnce("its supplier threw", thrown);
      } finally {
        if (calls.decrementAndGet() == 0) {
          overdue = false;
        }
      }
    }

    /** Returns whether a call that outlasted a reader's timeout is still running. */
    boolean isOverdue() {
      return overdue && calls.get() > 0;
    }

    /** A reader's timeout has run out. */
    void markOverdueIfRunning() {
      if (calls.get() > 0) {
        overdue = true;
        warnOnce("its supplier is slow or blocked", null);
      }
    }

    private void warnOnce(String why, @Nullable Throwable thrown) {
      if (!warned) {
        warned = true;
        System.getLogger(GaugeSeries.class.getName())
            .log(
                System.Logger.Level.WARNING,
                "gauge " + name + " keeps its last value: " + why,
                thrown);
      }
    }

    @Override
    public void close() {
      if (!isOverdue()) {
        poll();
      }
      supplier = null;
      synchronized (GaugeSeries.this) {
        if (source == this) {
          source = null;
        }
      }
    }
  }
}
