package dev.dovetail.engine.internal.telemetry.profiler;

import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.Activity.Track;
import dev.dovetail.profile.internal.trace.CallTotals;
import dev.dovetail.profile.internal.trace.CallTotals.Own;
import dev.dovetail.profile.internal.trace.CallTotals.Peer;
import dev.dovetail.profile.internal.trace.TraceEvent;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Timer;
import dev.dovetail.stats.internal.Catalogue;
import org.jspecify.annotations.Nullable;

/**
 * Enters each span in the trace's ring and in the window's activity, which is null until the window
 * has had an operation. Not thread-safe.
 */
final class Timeline {
  private final int ranks;
  private final EventRing ring = new EventRing();
  private final Timer gcPauses;
  private final Counter dropped;
  private long spillSeen;
  private long usedSeen;

  Timeline(Statistics statistics, int ranks) {
    this.ranks = ranks;
    this.gcPauses = statistics.timer(Catalogue.GC_PAUSE);
    this.dropped = statistics.counter(Catalogue.TRACE_EVENTS_DROPPED);
  }

  void operation(@Nullable Activity activity, OperationTrace trace, CallTotals call, int lastPeer) {
    long end = trace.endedAt();
    long nanos = call.get(Own.DURATION);
    long waiting = Math.min(nanos, call.get(Own.WAITING));
    if (activity != null) {
      activity.add(Track.INSERTING, end - nanos, end - waiting);
      activity.add(Track.WAITING, end - waiting, end);
    }
    long sent = 0;
    for (int peer = 0; peer < ranks; peer++) {
      sent += call.get(Peer.SENT, peer);
    }
    String kind = trace.kind().label();
    boolean failed = trace.failure() != null;
    if (ring.add(kind, trace.name(), end - nanos, nanos, waiting, lastPeer, sent, failed)) {
      dropped.increment();
    }
  }

  void pause(boolean traced, @Nullable Activity activity, String collector, long at, long nanos) {
    gcPauses.record(nanos);
    if (traced) {
      span(activity, Track.GC, TraceEvent.GC, collector, at, nanos);
    }
  }

  void stopped(@Nullable Activity activity, String reason, long at, long nanos) {
    span(activity, Track.PAUSED, TraceEvent.PAUSED, reason, at, nanos);
  }

  /** Spilling is known only as a running total, so its place is right to within one tick. */
  void sample(@Nullable Activity activity, long now, long spillNanosTotal, long usedBytes) {
    long spilled = spillNanosTotal - spillSeen;
    spillSeen = spillNanosTotal;
    if (spilled > 0) {
      span(activity, Track.SPILL, TraceEvent.SPILL, "disk", now - spilled, spilled);
    }
    // An idle engine adds no sample, so that it does not stretch the slices.
    if (activity != null && (usedBytes != usedSeen || activity.get(Track.MEMORY, 0) == 0)) {
      if (activity.get(Track.MEMORY, 0) == 0) {
        activity.memory(activity.origin(), usedSeen);
      }
      activity.memory(now, usedBytes);
    }
    usedSeen = usedBytes;
  }

  private void span(
      @Nullable Activity activity, Track track, String category, String name, long at, long nanos) {
    if (activity != null) {
      activity.add(track, at, at + nanos);
    }
    if (ring.add(category, name, at, nanos, 0, -1, 0, false)) {
      dropped.increment();
    }
  }

  Statistics statistics() {
    return dropped.statistics();
  }

  EventRing events() {
    return ring.copy();
  }
}
