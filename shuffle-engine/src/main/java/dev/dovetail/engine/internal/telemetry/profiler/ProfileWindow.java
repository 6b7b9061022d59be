package dev.dovetail.engine.internal.telemetry.profiler;

import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.WindowData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The profile of the statistics window that is open now. Not thread-safe. */
final class ProfileWindow {
  /** Names beyond this many share one aggregate for each kind. */
  static final int MAX_AGGREGATES = 256;

  static final String OTHERS = "(other operations)";

  private final long number;
  private final int ranks;
  private final long[] sentBytes;
  private final List<OperationAggregate> aggregates = new ArrayList<>();
  private final List<Map<String, OperationAggregate>> byKind = new ArrayList<>();
  private @Nullable Activity activity;
  private long firstBegan = Long.MAX_VALUE;
  private long lastEnded = Long.MIN_VALUE;

  ProfileWindow(long number, int ranks) {
    this.number = number;
    this.ranks = ranks;
    this.sentBytes = new long[ranks];
    for (int i = OperationKind.values().length; i > 0; i--) {
      byKind.add(new HashMap<>());
    }
  }

  long number() {
    return number;
  }

  void sent(int peer, int bytes) {
    sentBytes[peer] += bytes;
  }

  OperationAggregate aggregate(OperationTrace trace, String callSite, long now) {
    if (activity == null) {
      activity = new Activity(now);
    }
    Map<String, OperationAggregate> named = byKind.get(trace.kind().code());
    OperationAggregate aggregate = named.get(trace.name());
    if (aggregate != null) {
      return aggregate;
    }
    boolean full = aggregates.size() >= MAX_AGGREGATES;
    String name = full ? OTHERS : trace.name();
    aggregate = named.get(name);
    if (aggregate == null) {
      aggregate = new OperationAggregate(name, trace.kind().label(), full ? "" : callSite, ranks);
      named.put(name, aggregate);
      aggregates.add(aggregate);
    }
    return aggregate;
  }

  /** Returns null until the window's first operation. */
  @Nullable Activity activity() {
    return activity;
  }

  void span(long began, long ended) {
    firstBegan = Math.min(firstBegan, began);
    lastEnded = Math.max(lastEnded, ended);
  }

  /** Returns the time from its first operation's start to an instant, or 0 if none has ended. */
  long spanUntil(long instant) {
    return lastEnded < firstBegan ? 0 : Math.max(lastEnded, instant) - firstBegan;
  }

  long[] sentBytes() {
    return sentBytes.clone();
  }

  WindowData freeze() {
    List<OperationAggregate> copies = new ArrayList<>(aggregates.size());
    for (OperationAggregate aggregate : aggregates) {
      copies.add(aggregate.copy(ranks));
    }
    return new WindowData(number, lastEnded < firstBegan ? 0 : lastEnded - firstBegan, copies);
  }
}
