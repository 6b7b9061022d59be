package dev.dovetail.engine.internal.telemetry;

import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.BEGAN_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_ARRIVED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_CALLED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.NEVER;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.NOT_A_SOURCE;

import dev.dovetail.engine.internal.event.CallerListener;
import dev.dovetail.engine.internal.event.InsertedKey;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.event.OperationListener;
import dev.dovetail.engine.internal.event.WaitCause;
import dev.dovetail.engine.internal.telemetry.operator.OperatorCall;
import dev.dovetail.engine.internal.telemetry.profiler.Flight;
import dev.dovetail.engine.internal.telemetry.profiler.Profiler;
import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.FlightRecord;
import dev.dovetail.profile.internal.trace.KeyRows;
import dev.dovetail.stats.Share;
import dev.dovetail.stats.internal.FlightRecording;
import dev.dovetail.stats.internal.Shares;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Enters one operation's events into its trace, the statistics and the profile. */
final class OperationRecorder implements OperationListener {
  private final int rank;
  private final int ranks;
  private final OperationTrace trace;
  private final OperationMeters meters;
  private final TrafficMeters traffic;
  private final Profiler profiler;
  private final LongSupplier clock;
  private final Listeners listeners;
  private final @Nullable QueryRecorder query;
  private final @Nullable Share share;
  private OperationMeters.OfKind ofKind;
  private @Nullable Flight flight;
  private @Nullable OperatorCall call;
  private @Nullable OperationEvent event;
  private long serial;

  /** How long after its finish this rank's waits for peers have been recorded. */
  private long recordedNanos;

  OperationRecorder(Recorders recorders, OperationTrace trace, @Nullable QueryRecorder query) {
    this.rank = recorders.rank();
    this.ranks = recorders.ranks();
    this.trace = trace;
    this.meters = recorders.operations();
    this.traffic = recorders.traffic();
    this.profiler = recorders.profiler();
    this.clock = recorders.clock();
    this.listeners = recorders.listeners();
    this.query = query;
    this.share = query == null ? null : query.share;
    this.ofKind = meters.of(trace.kind());
  }

  @Override
  public void opened(
      long number,
      CallerListener caller,
      OperationKind kind,
      long beganAt,
      @Nullable BitSet sources,
      @Nullable BitSet destinations) {
    serial = number;
    if (kind != trace.kind()) {
      ofKind = meters.of(kind); // the failure counts under what this rank took it for
    }
    trace.set(rank, BEGAN_AT, beganAt);
    for (int peer = 0; sources != null && destinations != null && peer < ranks; peer++) {
      trace.set(peer, OperationTrace.NOT_A_DESTINATION, destinations.get(peer) ? 0 : 1);
      trace.set(peer, NOT_A_SOURCE, sources.get(peer) ? 0 : 1);
    }
    event = FlightRecording.hasStarted() ? OperationEvent.started() : null;
    if (query != null && caller instanceof QueryCaller inQuery) {
      call = inQuery.call;
      trace.queryNumber = query.number;
      QuerySums.Named named = query.sums.of(kind, trace.name());
      flight =
          profiler.opened(trace, serial, named.nextOccurrence(), named.aggregate, query.sample);
    } else {
      flight = profiler.opened(trace, serial);
    }
  }

  @Override
  public void relayed() {
    trace.relayed = true;
  }

  @Override
  public void peerOpened(int peer, long beganAt) {
    trace.set(peer, BEGAN_AT, beganAt);
  }

  @Override
  public void finishCalled(int caller, long calledAt) {
    trace.set(caller, FINISH_CALLED_AT, calledAt);
    if (caller == rank) {
      trace.set(rank, FINISH_ARRIVED_AT, calledAt);
    }
  }

  @Override
  public void peerCompleted(int peer, long now) {
    trace.set(peer, FINISH_ARRIVED_AT, now);
  }

  @Override
  public void sent(int peer, int payloadBytes) {
    trace.add(peer, OperationTrace.SENT_BYTES, payloadBytes);
    if (peer != rank) {
      Shares.record(share, ofKind.sent(), payloadBytes);
      traffic.sent(peer, payloadBytes);
    } else if (trace.kind() == OperationKind.SHUFFLE) {
      Shares.record(share, meters.local, payloadBytes);
    }
    profiler.sent(flight(), peer, payloadBytes);
    if (query != null) {
      query.sums.sentBytes[peer] += payloadBytes;
    }
  }

  @Override
  public void received(int peer, int payloadBytes) {
    trace.add(peer, OperationTrace.RECEIVED_BYTES, payloadBytes);
    Shares.record(share, ofKind.received(), payloadBytes);
    traffic.received(peer, payloadBytes);
  }

  @Override
  public void waited(int peer, WaitCause cause, long nanos) {
    trace.add(
        peer,
        cause == WaitCause.NO_CREDIT ? OperationTrace.CREDIT_WAIT : OperationTrace.SOCKET_WAIT,
        nanos);
    traffic.waited(share, peer, cause, nanos);
  }

  @Override
  public void stillOpen(long now) {
    long waited = recordWaits(now);
    if (query != null && call != null) {
      query.tree.addWaiting(call, waited);
    }
  }

  @Override
  public void partitionReceived(long partition, long payloadBytes) {
    Shares.record(share, meters.partitionSize, payloadBytes);
    profiler.partition(flight(), (int) partition, payloadBytes);
  }

  @Override
  public void keysReported(long rows, List<InsertedKey> keys) {
    profiler.keys(
        flight(),
        new KeyRows(
            rows,
            keys.stream()
                .map(key -> new KeyRows.Key(key.text(), key.owner(), key.rows()))
                .toList()));
  }

  @Override
  public void ended(@Nullable Failure failure) {
    long now = clock.getAsLong();
    trace.end(now, failure);
    traffic.flush();
    long waited = recordWaits(now);
    ofKind.ended(share, now - trace.get(rank, BEGAN_AT), failure);
    if (query != null && call != null) {
      trace.queryNumber = query.number;
      long sent = 0;
      for (int peer = 0; peer < ranks; peer++) {
        sent += trace.get(peer, OperationTrace.SENT_BYTES);
      }
      query.tree.endOperation(call, now, sent, recordedNanos, waited, failure != null);
    }
    if (event != null || !listeners.isEmpty()) {
      FlightRecord record = profiler.describe(trace, flight().occurrence());
      listeners.operationEnded(trace.query, record);
      if (event != null) {
        event.commit(rank, trace.query, record);
      }
    }
    profiler.ended(flight());
  }

  @Override
  public void consumed(long nanos, long until, boolean streaming) {
    if (streaming && !trace.streamed) {
      trace.streamed = true;
    }
    profiler.tracer().consumed(serial, nanos, until, streaming);
    profiler.consumed(nanos);
  }

  /**
   * Records the waits for peers since the last call, so that they show while they last; returns
   * that time.
   */
  private long recordWaits(long now) {
    long finishedAt = trace.get(rank, FINISH_CALLED_AT);
    if (finishedAt == NEVER) {
      return 0;
    }
    long from = finishedAt + recordedNanos;
    for (int peer = 0; peer < ranks; peer++) {
      if (peer != rank && trace.get(peer, NOT_A_SOURCE) == 0) {
        splitWaiting(peer, from, now);
      }
    }
    recordedNanos += Math.max(0, now - from);
    return Math.max(0, now - from);
  }

  /** From its own finish on, a rank waits first for a peer to start, and then for its data. */
  private void splitWaiting(int peer, long from, long now) {
    long arrivedAt = trace.get(peer, FINISH_ARRIVED_AT);
    long beganAt = trace.get(peer, BEGAN_AT);
    long waited = Math.max(0, (arrivedAt == NEVER ? now : arrivedAt) - from);
    long notStarted = beganAt == NEVER ? waited : Math.min(waited, Math.max(0, beganAt - from));
    traffic.waited(share, peer, WaitCause.NOT_STARTED, notStarted);
    traffic.waited(share, peer, WaitCause.NO_DATA, waited - notStarted);
  }

  private Flight flight() {
    return Objects.requireNonNull(flight, "this rank has not opened it");
  }
}
