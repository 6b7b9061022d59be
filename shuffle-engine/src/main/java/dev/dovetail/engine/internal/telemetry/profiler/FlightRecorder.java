package dev.dovetail.engine.internal.telemetry.profiler;

import static dev.dovetail.engine.internal.telemetry.profiler.CallAccounting.orElse;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.BEGAN_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_ARRIVED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_CALLED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.NEVER;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.RECEIVED_BYTES;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.SENT_BYTES;

import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.FlightRecord;
import dev.dovetail.profile.internal.trace.FlightData;
import dev.dovetail.profile.internal.trace.FlightData.State;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operations that run now, and a ring of those that ended last. A stuck operation is never
 * pushed out by later ones. Not thread-safe.
 */
final class FlightRecorder {
  static final int CAPACITY = FlightData.CAPACITY;

  /** An operation as it stood when the recorder was read. */
  record Entry(OperationTrace trace, long occurrence, boolean ended) {}

  private final List<Flight> running = new ArrayList<>();
  private final ArrayDeque<Flight> spare = new ArrayDeque<>();
  private final OperationTrace[] ended = new OperationTrace[CAPACITY];
  private final long[] occurrences = new long[CAPACITY];
  private long endedCount;

  Flight recordStart(OperationTrace trace, long occurrence) {
    Flight flight = spare.isEmpty() ? new Flight() : spare.pop();
    flight.index = running.size();
    flight.occurrence = occurrence;
    flight.trace = trace;
    running.add(flight);
    return flight;
  }

  void recordEnd(Flight flight) {
    int slot = (int) (endedCount++ % CAPACITY);
    ended[slot] = flight.trace();
    occurrences[slot] = flight.occurrence;
    Flight last = running.remove(running.size() - 1);
    if (last != flight) {
      last.index = flight.index;
      running.set(last.index, last);
    }
    flight.trace = null;
    flight.aggregate = flight.ofQuery = null;
    flight.querySample = null;
    if (spare.size() < CAPACITY) {
      spare.push(flight);
    }
  }

  boolean idle() {
    return running.isEmpty();
  }

  /** Returns one that runs, or else the one that ended last. */
  @Nullable LatestOperation latest(int rank, long now) {
    if (!running.isEmpty()) {
      OperationTrace trace = running.get(0).trace();
      return new LatestOperation(
          trace.kind(), trace.name(), false, now - orElse(trace.get(rank, BEGAN_AT), now));
    }
    if (endedCount == 0) {
      return null;
    }
    OperationTrace trace = ended[Math.floorMod(endedCount - 1, CAPACITY)];
    return new LatestOperation(trace.kind(), trace.name(), true, now - trace.endedAt());
  }

  List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    for (long i = Math.max(0, endedCount - CAPACITY); i < endedCount; i++) {
      int slot = (int) (i % CAPACITY);
      entries.add(new Entry(ended[slot], occurrences[slot], true));
    }
    for (Flight flight : running) {
      entries.add(new Entry(flight.trace(), flight.occurrence, false));
    }
    return entries;
  }

  /** Describes entries, oldest first. Needs no lock: a running trace may only look stale. */
  static List<FlightData> describe(List<Entry> entries, int rank, int ranks, long now) {
    List<FlightData> records = new ArrayList<>();
    for (Entry entry : entries) {
      records.add(describe(entry, rank, ranks, now));
    }
    records.sort(Comparator.comparingDouble(FlightData::ageSeconds).reversed());
    return records;
  }

  /** Describes an operation that has ended, by its name without its query's. */
  static FlightRecord toRecord(
      OperationTrace trace, long occurrence, int rank, int ranks, long now) {
    FlightData data = describe(new Entry(trace, occurrence, true), rank, ranks, now);
    return new FlightRecord(
        data.epoch(),
        data.kind(),
        trace.name(),
        occurrence,
        FlightRecord.State.valueOf(data.state().name()),
        data.ageSeconds(),
        data.seconds(),
        data.sentBytes(),
        data.receivedBytes(),
        data.waitingFor(),
        data.detail());
  }

  private static FlightData describe(Entry entry, int rank, int ranks, long now) {
    OperationTrace trace = entry.trace();
    Failure failure = entry.ended() ? trace.failure() : null;
    State state = !entry.ended() ? State.RUNNING : failure == null ? State.DONE : State.FAILED;
    long sent = 0;
    long received = 0;
    List<Integer> waitingFor = new ArrayList<>();
    for (int peer = 0; peer < ranks; peer++) {
      sent += trace.get(peer, SENT_BYTES);
      received += trace.get(peer, peer == rank ? SENT_BYTES : RECEIVED_BYTES);
      boolean expected = peer != rank && trace.get(peer, OperationTrace.NOT_A_SOURCE) == 0;
      if (state != State.DONE && expected && trace.get(peer, FINISH_ARRIVED_AT) == NEVER) {
        waitingFor.add(peer);
      }
    }
    String detail = failure != null ? failure.text() : "";
    if (state == State.RUNNING && trace.get(rank, FINISH_CALLED_AT) == NEVER) {
      detail = "this rank has not called finish";
    }
    long end = entry.ended() ? orElse(trace.endedAt(), now) : now;
    long began = orElse(trace.get(rank, BEGAN_AT), end);
    return new FlightData(
        trace.epoch(),
        trace.kind().label(),
        trace.query.isEmpty()
            ? trace.name()
            : trace.query
                + (trace.queryNumber == 0 ? "" : "#" + trace.queryNumber)
                + "/"
                + trace.name(),
        entry.occurrence(),
        state,
        (now - began) / 1e9,
        (end - began) / 1e9,
        sent,
        received,
        waitingFor,
        detail);
  }
}
