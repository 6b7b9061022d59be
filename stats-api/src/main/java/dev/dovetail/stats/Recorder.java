package dev.dovetail.stats;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * One series of a counter or distribution: the path that every recorded value takes.
 *
 * <p>A thread appends the bare value to a {@link ThreadRing} of its own, found by its id, and when
 * it is full adds its values into a {@link Stripe}. A thread that finds no free ring goes to a
 * stripe directly. The reader empties rings and stripes into the two views. A value is in one place
 * at a time and is added as a whole, which is why count, sum, min, max and buckets always agree.
 *
 * <p>When a busy thread is not at its own place in the small table of rings, the series gets a wide
 * table, in which only busy threads take a ring. So idle threads of a pool slow nobody down.
 *
 * <p>Rings and stripes are bounded in number, made when first needed, and then reused forever.
 */
final class Recorder implements Series {
  private static final int CORES =
      Integer.highestOneBit(Runtime.getRuntime().availableProcessors());
  static final int RINGS = Math.max(16, Math.min(256, 4 * CORES));
  static final @Nullable ThreadRing[] NO_RINGS = new ThreadRing[RINGS];
  static final int WIDE_RINGS = 512;
  private static final int POOLED_RINGS = 256;
  static final int STRIPES = Math.max(4, Math.min(64, 2 * CORES));
  private static final int PROBES = 4;
  private static final int COUNTER_RING_CAPACITY = 32;
  private static final VarHandle RING = MethodHandles.arrayElementVarHandle(ThreadRing[].class);

  /** The reader drains the pool; the table only lets a thread find its ring there by its id. */
  private static final class Wide {
    final @Nullable ThreadRing[] pool = new ThreadRing[POOLED_RINGS];
    final @Nullable ThreadRing[] table = new ThreadRing[WIDE_RINGS];
  }

  final Counter counter = new Counter(this);
  final Distribution distribution = new Distribution(this);
  final Timer timer = new Timer(this);

  final Registry registry;
  final Registry.Family family;
  final Labels labels;
  final boolean histogram;
  private final @Nullable ThreadRing[] rings = new ThreadRing[RINGS];
  private final AtomicReference<@Nullable Wide> wideRings = new AtomicReference<>();
  private final AtomicReferenceArray<@Nullable Stripe> stripes =
      new AtomicReferenceArray<>(STRIPES);

  // Only the thread that holds the Collector touches the views.
  private Summary window = Summary.EMPTY;
  private Summary lifetime = Summary.EMPTY;

  Recorder(Registry registry, Registry.Family family, Labels labels) {
    this.registry = registry;
    this.family = family;
    this.labels = labels;
    this.histogram = family.metric.kind() == Kind.DISTRIBUTION;
    setEnabled(registry.isEnabled());
  }

  boolean isEnabled() {
    return registry.isEnabled();
  }

  /** The registry calls this under its lock. */
  void setEnabled(boolean enabled) {
    @Nullable ThreadRing[] shown = enabled ? rings : NO_RINGS;
    counter.rings = shown;
    distribution.rings = shown;
    timer.rings = shown;
  }

  /**
   * Finds or claims a ring, and if it is full or there is none, takes a stripe.
   *
   * <p>This is one method on purpose. HotSpot inlines hot methods of up to 325 bytecodes, and with
   * this one inside it, {@link Handle#append} grows too large to be inlined into its callers.
   */
  void recordSlowly(Handle handle, Thread thread, long given) {
    long value = Math.max(0, given);
    if (given < 0) {
      registry.countNegativeValue();
    }

    int home = (int) thread.getId();
    Wide wide = wideRings.get();
    ThreadRing ring = wide == null ? null : wide.table[home & (WIDE_RINGS - 1)];
    if (ring != null && !ring.isOwnedBy(thread)) {
      ring = null;
    }
    for (int probe = 0; ring == null && probe < PROBES; probe++) {
      ThreadRing candidate = rings[(home + probe) & (RINGS - 1)];
      if (candidate != null && candidate.isOwnedBy(thread)) {
        ring = candidate;
      }
    }
    for (int probe = 0; ring == null && probe < PROBES; probe++) {
      ThreadRing candidate = ringAt(rings, home + probe);
      if (candidate.tryClaim(thread)) {
        ring = candidate;
      }
    }
    if (ring != null && (ring.offer(value) || (ring.restartIfDrained() && ring.offer(value)))) {
      return;
    }

    int hint = ring == null ? home : ring.stripeHint;
    for (int attempt = 0; ; attempt++) {
      int index = (hint + attempt) & (STRIPES - 1);
      Stripe stripe = stripe(index);
      if (stripe.tryLock()) {
        boolean busy;
        try {
          if (ring != null) {
            ring.flushTo(stripe);
          }
          stripe.add(value);
          busy = ring != null || ++stripe.directValues % ThreadRing.MAX_CAPACITY == 0;
        } finally {
          stripe.unlock();
        }
        if (ring != null && attempt > 0) {
          ring.stripeHint = index;
        }
        @Nullable ThreadRing[] shown = handle.rings;
        if (busy && (ring == null || shown[home & (shown.length - 1)] != ring)) {
          claimWideRing(handle, thread);
        }
        return;
      }
      Stripe.pause(attempt);
    }
  }

  /** Takes the first free ring of the pool, so threads that come and go reuse the same few. */
  private void claimWideRing(Handle handle, Thread thread) {
    if (wideRings.get() == null) {
      wideRings.compareAndSet(null, new Wide());
    }
    Wide wide = Objects.requireNonNull(wideRings.get());
    ThreadRing own = null;
    for (ThreadRing ring : wide.pool) {
      own = ring != null && ring.isOwnedBy(thread) ? ring : own;
    }
    for (int place = 0; own == null && place < POOLED_RINGS; place++) {
      ThreadRing ring = ringAt(wide.pool, place);
      own = ring.tryClaim(thread) ? ring : null;
    }
    if (own != null) {
      RING.setVolatile(wide.table, (int) thread.getId() & (WIDE_RINGS - 1), own);
      handle.replaceRings(rings, wide.table);
    }
  }

  private ThreadRing ringAt(@Nullable ThreadRing[] table, int place) {
    int index = place & (table.length - 1);
    if ((ThreadRing) RING.getVolatile(table, index) == null) {
      int capacity = histogram ? ThreadRing.MAX_CAPACITY : COUNTER_RING_CAPACITY;
      RING.compareAndSet(table, index, (ThreadRing) null, new ThreadRing(capacity, index));
    }
    return (ThreadRing) RING.getVolatile(table, index);
  }

  Stripe stripe(int index) {
    Stripe stripe = stripes.get(index);
    if (stripe != null) {
      return stripe;
    }
    Stripe fresh = new Stripe(histogram);
    Stripe raced = stripes.compareAndExchange(index, null, fresh);
    return raced == null ? fresh : raced;
  }

  /** Moves all that was recorded into both views, and returns the one asked for. */
  Summary collect(Collector.View view, Accumulator accumulator, long[] scratch) {
    drain(rings, accumulator, scratch);
    Wide wide = wideRings.get();
    if (wide != null) {
      drain(wide.pool, accumulator, scratch);
    }
    Summary fresh = accumulator.take();
    for (int i = 0; i < STRIPES; i++) {
      Stripe stripe = stripes.get(i);
      if (stripe != null) {
        fresh = fresh.merge(stripe.drain());
      }
    }
    // Until the first clear the views are one object, which halves their memory.
    boolean same = window.count() == lifetime.count();
    lifetime = lifetime.merge(fresh);
    window = same ? lifetime : window.merge(fresh);
    Summary result = view == Collector.View.LIFETIME ? lifetime : window;
    if (view == Collector.View.WINDOW_AND_CLEAR) {
      window = Summary.EMPTY;
    }
    return result;
  }

  private static void drain(@Nullable ThreadRing[] table, Accumulator accumulator, long[] scratch) {
    for (int i = 0; i < table.length; i++) {
      ThreadRing ring = (ThreadRing) RING.getVolatile(table, i);
      if (ring != null) {
        ring.drainTo(accumulator, scratch);
        ring.releaseIfAbandoned();
      }
    }
  }
}
