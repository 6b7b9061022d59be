package dev.dovetail.engine.internal.telemetry.profiler;

import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.BEGAN_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.CREDIT_WAIT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_ARRIVED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_CALLED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.NEVER;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.RECEIVED_BYTES;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.SENT_BYTES;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.SOCKET_WAIT;

import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.internal.trace.CallTotals;
import dev.dovetail.profile.internal.trace.CallTotals.Own;
import dev.dovetail.profile.internal.trace.CallTotals.Peer;
import java.util.Arrays;

/** Turns the instants of an ended operation into durations that can be added up. */
final class CallAccounting {
  /** A wait shorter than this is scheduling jitter, and no evidence against anyone. */
  static final long JITTER_NANOS = 500_000;

  private final int rank;
  private final int ranks;
  private final long[] clockErrors;
  private final long[] sorted;
  private final CallTotals row;
  private long firstBegan;
  private long inherited;
  private int lastPeer;

  CallAccounting(int rank, int ranks, long[] clockErrors) {
    this.rank = rank;
    this.ranks = ranks;
    this.clockErrors = clockErrors;
    this.sorted = new long[ranks];
    this.row = new CallTotals(ranks);
  }

  /**
   * Returns the operation's figures, valid until the next call.
   *
   * @param idleSince when this rank last opened or ended an operation before it opened this one
   * @param gcNanos this rank's pauses since the last call, for which no peer is to blame
   */
  CallTotals account(OperationTrace trace, long idleSince, long gcNanos) {
    long end = trace.endedAt();
    long began = orElse(trace.get(rank, BEGAN_AT), end);
    long ready = orElse(trace.get(rank, FINISH_CALLED_AT), end);
    row.clear();
    countBytes(trace);
    long lastReady = countLateness(trace, began);
    long heldBack = countWaits(trace, began, ready, gcNanos);

    long from = Math.min(idleSince, began);
    long code = began - from + Math.max(0, ready - began - heldBack);
    row.set(Own.CALLS, 1);
    row.set(Own.FAILURES, trace.failure() == null ? 0 : 1);
    row.set(Own.DURATION, Math.max(0, end - began));
    row.set(Own.WAITING, Math.max(0, end - ready));
    row.set(Own.ELAPSED, Math.max(0, end - Math.min(from, firstBegan)));
    row.set(Own.CODE, code);
    row.set(Own.CODE_LATE, Math.max(0, Math.min(code, row.get(Peer.LATE, rank) - inherited)));
    row.set(Own.GC, gcNanos);
    noteArrivals(trace, lastReady);
    return row;
  }

  /** Returns when the first rank began the operation last accounted for. */
  long firstBegan() {
    return firstBegan;
  }

  /** Returns the peer whose data came last in the operation last accounted for, or -1. */
  int lastPeer() {
    return lastPeer;
  }

  private void countBytes(OperationTrace trace) {
    int fanOut = 0;
    int fanIn = 0;
    for (int peer = 0; peer < ranks; peer++) {
      long sent = trace.get(peer, SENT_BYTES);
      long received = trace.get(peer, RECEIVED_BYTES);
      row.set(Peer.SENT, peer, sent);
      row.set(Peer.RECEIVED, peer, peer == rank ? sent : received);
      fanOut += peer != rank && sent > 0 ? 1 : 0;
      fanIn += peer != rank && received > 0 ? 1 : 0;
    }
    row.set(Peer.FAN_OUT, fanOut, 1);
    row.set(Peer.FAN_IN, fanIn, 1);
  }

  /** Returns when the last rank had inserted everything. */
  private long countLateness(OperationTrace trace, long began) {
    firstBegan = began;
    long firstReady = Long.MAX_VALUE;
    long lastReady = NEVER;
    int known = 0;
    for (int peer = 0; peer < ranks; peer++) {
      firstBegan = Math.min(firstBegan, orElse(trace.get(peer, BEGAN_AT), began));
      long ready = trace.get(peer, FINISH_CALLED_AT);
      if (ready != NEVER) {
        sorted[known++] = ready;
        firstReady = Math.min(firstReady, ready);
        lastReady = Math.max(lastReady, ready);
      }
    }
    for (int peer = 0; peer < ranks; peer++) {
      row.set(Peer.START_LATE, peer, orElse(trace.get(peer, BEGAN_AT), firstBegan) - firstBegan);
    }
    if (known > 1 && lastReady - firstReady > JITTER_NANOS) {
      Arrays.sort(sorted, 0, known);
      long median = sorted[(known - 1) / 2];
      for (int peer = 0; peer < ranks; peer++) {
        long late = beyondJitter(orElse(trace.get(peer, FINISH_CALLED_AT), median) - median, peer);
        row.set(Peer.LATE, peer, late);
        row.set(Peer.LATE_CALLS, peer, late > 0 ? 1 : 0);
      }
    }
    return lastReady;
  }

  /** Returns the longest that any one peer held this rank's chunks back. */
  private long countWaits(OperationTrace trace, long began, long ready, long gcNanos) {
    long heldBack = 0;
    for (int peer = 0; peer < ranks; peer++) {
      long peerBegan = trace.get(peer, BEGAN_AT);
      long credit = trace.get(peer, CREDIT_WAIT);
      long socket = trace.get(peer, SOCKET_WAIT);
      heldBack = Math.max(heldBack, credit + socket);
      if (peer == rank || peerBegan == NEVER) {
        continue;
      }
      // A peer that has not begun grants little; that is its lateness, and counted as such.
      long notBegun = Math.max(0, peerBegan - began);
      row.set(Peer.CREDIT, peer, beyondJitter(credit - notBegun - gcNanos, peer));
      row.set(Peer.SOCKET, peer, beyondJitter(socket - notBegun - gcNanos, peer));
      long arrived = trace.get(peer, FINISH_ARRIVED_AT);
      if (arrived != NEVER) {
        long bothReady = Math.max(ready, trace.get(peer, FINISH_CALLED_AT));
        row.set(Peer.DRAIN, peer, beyondJitter(arrived - bothReady - gcNanos, peer));
      }
    }
    return heldBack;
  }

  /** A rank that one peer kept longer than the rest will start late through no fault of its own. */
  private void noteArrivals(OperationTrace trace, long lastReady) {
    long first = Long.MAX_VALUE;
    long last = NEVER;
    lastPeer = -1;
    for (int peer = 0; peer < ranks; peer++) {
      long arrived = trace.get(peer, FINISH_ARRIVED_AT);
      if (peer != rank && arrived != NEVER) {
        first = Math.min(first, arrived);
        if (arrived > last) {
          last = arrived;
          lastPeer = peer;
        }
      }
    }
    inherited = lastPeer < 0 ? 0 : Math.max(0, last - Math.max(first, lastReady));
  }

  private long beyondJitter(long nanos, int peer) {
    return nanos > JITTER_NANOS + clockErrors[peer] ? nanos : 0;
  }

  static long orElse(long instant, long fallback) {
    return instant == NEVER ? fallback : instant;
  }
}
