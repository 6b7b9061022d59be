package dev.dovetail.engine.internal.telemetry.trace;

import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_ARRIVED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.FINISH_CALLED_AT;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.NEVER;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.NOT_A_DESTINATION;
import static dev.dovetail.engine.internal.telemetry.trace.OperationTrace.NOT_A_SOURCE;

import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.profile.internal.trace.CallRow;
import dev.dovetail.profile.internal.trace.Rows;

/** Reduces what a rank saw of every peer in one call to a {@link CallRow}. */
final class CallRows {
  private CallRows() {}

  static void add(
      Stretch stretch, OperationTrace call, long serial, long occurrence, int rank, int ranks) {
    Rows calls = stretch.calls;
    int row = calls.add();
    stretch.names.add(call.name());
    calls.set(row, CallRow.SERIAL, serial);
    calls.set(row, CallRow.OCCURRENCE, occurrence);
    calls.set(row, CallRow.ENDED_AT, call.endedAt());
    calls.set(
        row,
        CallRow.FLAGS,
        (call.failure() == null ? 0 : CallRow.FAILED)
            | (call.streamed ? CallRow.STREAMED : 0)
            | (call.relayed ? CallRow.RELAYED : 0));
    calls.set(row, CallRow.SPILL, call.spillNanos);
    calls.set(row, CallRow.PARTITIONS, call.partitions);
    calls.set(row, CallRow.LARGEST_PARTITION, call.largestPartition);
    calls.set(row, CallRow.LARGEST_BYTES, call.largestBytes);
    calls.set(
        row,
        CallRow.INPUTS,
        call.kind() == OperationKind.SPARSE_ALL_TO_ALL
            ? addInputs(stretch.inputs, call, rank, ranks)
            : -1);
    addSending(calls, row, call, rank, ranks);
    addArrivals(calls, row, call, rank, ranks);
  }

  private static int addInputs(Rows inputs, OperationTrace call, int rank, int ranks) {
    int before = inputs.size();
    for (int peer = 0; peer < ranks; peer++) {
      boolean source = call.get(peer, NOT_A_SOURCE) == 0;
      if (peer != rank && (source || call.get(peer, NOT_A_DESTINATION) == 0)) {
        inputs.set(inputs.add(), 0, source ? peer : ~peer);
      }
    }
    return inputs.size() - before;
  }

  private static void addSending(Rows calls, int row, OperationTrace call, int rank, int ranks) {
    long sent = 0;
    long received = call.get(rank, OperationTrace.SENT_BYTES);
    long longest = 0;
    int slowest = -1;
    for (int peer = 0; peer < ranks; peer++) {
      sent += call.get(peer, OperationTrace.SENT_BYTES);
      received += call.get(peer, OperationTrace.RECEIVED_BYTES);
      long held =
          call.get(peer, OperationTrace.CREDIT_WAIT) + call.get(peer, OperationTrace.SOCKET_WAIT);
      if (held > longest) {
        longest = held;
        slowest = peer;
      }
    }
    calls.set(row, CallRow.SENT, sent);
    calls.set(row, CallRow.RECEIVED, received);
    calls.set(row, CallRow.SLOW_RECEIVER, slowest);
    calls.set(row, CallRow.HELD, longest);
  }

  private static void addArrivals(Rows calls, int row, OperationTrace call, int rank, int ranks) {
    int last = -1;
    int slow = -1;
    int count = 0;
    long sum = 0;
    for (int peer = 0; peer < ranks; peer++) {
      if (peer != rank && call.get(peer, FINISH_ARRIVED_AT) != NEVER) {
        count++;
        sum += transit(call, peer);
        // Frames that one cycle reads arrive at one instant, and of those the later finish decided.
        last = last < 0 || isLater(call, peer, last) ? peer : last;
        slow = slow < 0 || transit(call, peer) > transit(call, slow) ? peer : slow;
      }
    }
    calls.set(row, CallRow.LAST_PEER, last);
    calls.set(row, CallRow.SLOW_PEER, slow);
    if (count > 0) {
      calls.set(
          row, CallRow.USUAL_TRANSIT, count == 1 ? sum : (sum - transit(call, slow)) / (count - 1));
      calls.set(row, CallRow.LAST_TRANSIT, transit(call, last));
      calls.set(row, CallRow.LAST_AT, call.get(last, FINISH_ARRIVED_AT));
      calls.set(row, CallRow.SLOW_TRANSIT, transit(call, slow));
      calls.set(row, CallRow.SLOW_AT, call.get(slow, FINISH_ARRIVED_AT));
      calls.set(row, CallRow.SLOW_BYTES, call.get(slow, OperationTrace.RECEIVED_BYTES));
    }
  }

  private static boolean isLater(OperationTrace call, int peer, int other) {
    long after = call.get(peer, FINISH_ARRIVED_AT) - call.get(other, FINISH_ARRIVED_AT);
    return after > 0 || (after == 0 && transit(call, peer) < transit(call, other));
  }

  private static long transit(OperationTrace call, int peer) {
    return Math.max(0, call.get(peer, FINISH_ARRIVED_AT) - call.get(peer, FINISH_CALLED_AT));
  }
}
