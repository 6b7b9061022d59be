package dev.dovetail.engine.internal.telemetry;

import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.BEGAN_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_ARRIVED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_CALLED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.NEVER;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.NOT_A_SOURCE;

import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.event.OperationListener;
import dev.dovetail.engine.internal.event.WaitCause;
import dev.dovetail.engine.internal.telemetry.profiler.Flight;
import dev.dovetail.engine.internal.telemetry.profiler.Profiler;
import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.Failure;
import java.util.BitSet;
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
  private OperationMeters.OfKind ofKind;
  private @Nullable Flight flight;
  private long serial;

  /** How long after its finish this rank's waits for peers have been recorded. */
  private long recordedNanos;

  OperationRecorder(
      int rank,
      int ranks,
      OperationTrace trace,
      OperationMeters meters,
      TrafficMeters traffic,
      Profiler profiler,
      LongSupplier clock) {
    this.rank = rank;
    this.ranks = ranks;
    this.trace = trace;
    this.meters = meters;
    this.traffic = traffic;
    this.profiler = profiler;
    this.clock = clock;
    this.ofKind = meters.of(trace.kind());
  }

  @Override
  public void opened(
      long number,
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
    flight = profiler.opened(trace, serial);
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
      ofKind.sent().record(payloadBytes);
      traffic.sent(peer, payloadBytes);
    } else if (trace.kind() == OperationKind.SHUFFLE) {
      meters.local.record(payloadBytes);
    }
    profiler.sent(flight(), peer, payloadBytes);
  }

  @Override
  public void received(int peer, int payloadBytes) {
    trace.add(peer, OperationTrace.RECEIVED_BYTES, payloadBytes);
    ofKind.received().record(payloadBytes);
    traffic.received(peer, payloadBytes);
  }

  @Override
  public void waited(int peer, WaitCause cause, long nanos) {
    trace.add(
        peer,
        cause == WaitCause.NO_CREDIT ? OperationTrace.CREDIT_WAIT : OperationTrace.SOCKET_WAIT,
        nanos);
    traffic.waited(peer, cause, nanos);
  }

  /** Records the waits for peers since the last call, so that they show while they last. */
  @Override
  public void stillOpen(long now) {
    long finishedAt = trace.get(rank, FINISH_CALLED_AT);
    if (finishedAt == NEVER) {
      return;
    }
    long from = finishedAt + recordedNanos;
    for (int peer = 0; peer < ranks; peer++) {
      if (peer != rank && trace.get(peer, NOT_A_SOURCE) == 0) {
        splitWaiting(peer, from, now);
      }
    }
    recordedNanos += Math.max(0, now - from);
  }

  @Override
  public void partitionReceived(long partition, long payloadBytes) {
    meters.partitionSize.record(payloadBytes);
    profiler.partition(flight(), (int) partition, payloadBytes);
  }

  @Override
  public void ended(@Nullable Failure failure) {
    long now = clock.getAsLong();
    trace.end(now, failure);
    traffic.flush();
    stillOpen(now);
    ofKind.ended(now - trace.get(rank, BEGAN_AT), failure);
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

  /** From its own finish on, a rank waits first for a peer to start, and then for its data. */
  private void splitWaiting(int peer, long from, long now) {
    long arrivedAt = trace.get(peer, FINISH_ARRIVED_AT);
    long beganAt = trace.get(peer, BEGAN_AT);
    long waited = Math.max(0, (arrivedAt == NEVER ? now : arrivedAt) - from);
    long notStarted = beganAt == NEVER ? waited : Math.min(waited, Math.max(0, beganAt - from));
    traffic.waited(peer, WaitCause.NOT_STARTED, notStarted);
    traffic.waited(peer, WaitCause.NO_DATA, waited - notStarted);
  }

  private Flight flight() {
    return Objects.requireNonNull(flight, "this rank has not opened it");
  }
}
