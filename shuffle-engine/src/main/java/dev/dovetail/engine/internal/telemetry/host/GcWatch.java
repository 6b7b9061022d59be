package dev.dovetail.engine.internal.telemetry.host;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.lang.System.Logger.Level;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/**
 * Follows the JVM's stop-the-world pauses. The JVM announces each pause some time after it, so the
 * total, which must be current when an operation ends, is polled instead. Thread-safe.
 */
public final class GcWatch implements NotificationListener, PauseSource {
  /** A collector had completed so many collections by this instant. */
  private record Sighting(long count, long at) {}

  private final Map<String, Sighting> sightings = new ConcurrentHashMap<>();
  private final LongSupplier clock;
  private final Listener listener;
  private volatile GarbageCollectorMXBean[] collectors = {};
  private volatile long millisAtStart;
  private long clockAtJvmStart = Long.MAX_VALUE;
  private boolean closed;
  private volatile @Nullable ConcurrentCyclePauses cycles;
  private volatile long cycleNanosAtStart;
  private long cycleNanos;
  private long cycleCount;

  public GcWatch(LongSupplier clock, Listener listener) {
    this.clock = clock;
    this.listener = listener;
  }

  /** Loads the management classes, which is slow; returns whether this JVM has them. */
  boolean subscribe() {
    try {
      List<GarbageCollectorMXBean> pausing = new ArrayList<>();
      for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
        // ZGC and Shenandoah report their concurrent work through beans of this name.
        if (!bean.getName().endsWith("Cycles")) {
          pausing.add(bean);
        }
      }
      List<String> names = pausing.stream().map(GarbageCollectorMXBean::getName).toList();
      if (names.contains("G1 Young Generation") && !names.contains(ConcurrentCyclePauses.NAME)) {
        watchConcurrentCycles(ConcurrentCyclePauses.open());
      }
      listenTo(pausing.toArray(new GarbageCollectorMXBean[0]));
      return true;
    } catch (RuntimeException | LinkageError e) {
      System.getLogger(GcWatch.class.getName())
          .log(Level.WARNING, "this JVM does not report its garbage collections", e);
      return false;
    }
  }

  private void watchConcurrentCycles(@Nullable ConcurrentCyclePauses pauses) {
    if (pauses != null) {
      cycleCount = pauses.count();
      cycleNanos = cycleNanosAtStart = pauses.totalNanos();
      cycles = pauses;
    }
  }

  /** On the thread that subscribed: reports the pauses that the JVM does not announce. */
  void poll() {
    ConcurrentCyclePauses pauses = cycles;
    long total = pauses == null ? cycleNanos : pauses.totalNanos();
    if (pauses != null && total > cycleNanos) {
      // Those since the last poll share their time evenly.
      long count = Math.max(1, pauses.count() - cycleCount);
      long each = (total - cycleNanos) / count;
      long now = clock.getAsLong();
      for (long left = count; left > 0; left--) {
        listener.paused(ConcurrentCyclePauses.NAME, now - left * each, each);
      }
      cycleCount += count;
      cycleNanos = total;
    }
  }

  private synchronized void listenTo(GarbageCollectorMXBean[] beans) {
    if (closed) {
      return;
    }
    for (GarbageCollectorMXBean bean : beans) {
      if (bean instanceof NotificationEmitter emitter) {
        emitter.addNotificationListener(this, null, null);
      }
    }
    millisAtStart = millis(beans);
    collectors = beans;
  }

  @Override
  public long totalNanos() {
    GarbageCollectorMXBean[] beans = collectors;
    ConcurrentCyclePauses pauses = cycles;
    long announced = beans.length == 0 ? 0 : (millis(beans) - millisAtStart) * 1_000_000;
    return announced + (pauses == null ? 0 : pauses.totalNanos() - cycleNanosAtStart);
  }

  @Override
  public void tick() {
    for (GarbageCollectorMXBean bean : collectors) {
      long count = bean.getCollectionCount();
      Sighting last = sightings.get(bean.getName());
      if (last == null || last.count() != count) {
        sightings.put(bean.getName(), new Sighting(count, clock.getAsLong()));
      }
    }
  }

  private static long millis(GarbageCollectorMXBean[] beans) {
    long total = 0;
    for (GarbageCollectorMXBean bean : beans) {
      total += Math.max(0, bean.getCollectionTime());
    }
    return total;
  }

  @Override
  public void handleNotification(Notification notification, Object handback) {
    long now = clock.getAsLong();
    if (GarbageCollectionNotificationInfo.GARBAGE_COLLECTION_NOTIFICATION.equals(
        notification.getType())) {
      var about =
          GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
      GcInfo pause = about.getGcInfo();
      // The JVM dates pauses on a clock of its own. The promptest news of one so far, from an
      // announcement or a tick, tells best how that clock lies.
      Sighting seen = sightings.get(about.getGcName());
      long endedBy = seen != null && seen.count() >= pause.getId() ? Math.min(now, seen.at()) : now;
      clockAtJvmStart = Math.min(clockAtJvmStart, endedBy - pause.getEndTime() * 1_000_000);
      listener.paused(
          about.getGcName(),
          clockAtJvmStart + pause.getStartTime() * 1_000_000,
          pause.getDuration() * 1_000_000);
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    for (GarbageCollectorMXBean bean : collectors) {
      if (bean instanceof NotificationEmitter emitter) {
        try {
          emitter.removeNotificationListener(this);
        } catch (ListenerNotFoundException e) {
          throw new IllegalStateException("the listener on " + bean.getName() + " vanished", e);
        }
      }
    }
  }
}
