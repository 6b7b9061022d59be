package dev.dovetail.engine.internal.telemetry.profiler;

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

/**
 * Follows the JVM's stop-the-world pauses. The JVM announces each pause some time after it, so the
 * total, which must be current when an operation ends, is polled instead. Thread-safe.
 */
final class GcWatch implements NotificationListener, PauseSource {
  /** A collector had completed so many collections by this instant. */
  private record Sighting(long count, long at) {}

  private final Map<String, Sighting> sightings = new ConcurrentHashMap<>();
  private final LongSupplier clock;
  private final Listener listener;
  private volatile GarbageCollectorMXBean[] collectors = {};
  private volatile long millisAtStart;
  private long clockAtJvmStart = Long.MAX_VALUE;
  private boolean closed;

  GcWatch(LongSupplier clock, Listener listener) {
    this.clock = clock;
    this.listener = listener;
  }

  /** Subscribes on a thread of its own, because loading the management classes is slow. */
  void start() {
    Thread thread = new Thread(this::subscribe, "dovetail-gc-watch");
    thread.setDaemon(true);
    thread.start();
  }

  private void subscribe() {
    try {
      List<GarbageCollectorMXBean> pausing = new ArrayList<>();
      for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
        // ZGC and Shenandoah report their concurrent work through beans of this name.
        if (!bean.getName().endsWith("Cycles")) {
          pausing.add(bean);
        }
      }
      listenTo(pausing.toArray(new GarbageCollectorMXBean[0]));
    } catch (RuntimeException | LinkageError e) {
      System.getLogger(GcWatch.class.getName())
          .log(Level.WARNING, "this JVM does not report its garbage collections", e);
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
    return beans.length == 0 ? 0 : (millis(beans) - millisAtStart) * 1_000_000;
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
