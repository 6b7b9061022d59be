package dev.dovetail.engine.internal.operation;

import static dev.dovetail.profile.internal.OperationTrace.BEGAN_AT;
import static dev.dovetail.profile.internal.OperationTrace.FINISH_ARRIVED_AT;
import static dev.dovetail.profile.internal.OperationTrace.FINISH_CALLED_AT;
import static dev.dovetail.profile.internal.OperationTrace.NEVER;

import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.transport.TrafficMeters.Cause;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.OperationKind;
import dev.dovetail.profile.internal.OperationTrace;
import org.jspecify.annotations.Nullable;

/** Enters one operation's events into its trace, the statistics and the profile. */
final class Bookkeeper implements Inbox.Sizes {
  private final Site site;
  private final OperationTrace trace;
  private final OperationMeters.OfKind meters;
  private final boolean counted;
  private @Nullable Operation<?> operation;

  /** How long after its finish this rank's waits for peers have been recorded. */
  private long recordedNanos;

  Bookkeeper(Site site, OperationTrace trace) {
    this.site = site;
    this.trace = trace;
    this.meters = site.meters.of(trace.kind());
    this.counted = !Operation.isOwn(trace.name());
  }

  void opened(Operation<?> local) {
    operation = local;
    trace.set(site.rank.rank, BEGAN_AT, local.beganAt);
    for (int peer = 0; peer < site.rank.ranks; peer++) {
      trace.set(peer, OperationTrace.UNHEARD, local.hearsFrom(peer) ? 0 : 1);
    }
    trace.attachment = local.attachment;
    if (counted) {
      site.observer.opened(trace);
    }
  }

  void keptLocal(int partition, int bytes) {
    int rank = site.rank.rank;
    count(rank, OperationTrace.SENT_CHUNKS, OperationTrace.SENT_BYTES, bytes);
    count(rank, OperationTrace.RECEIVED_CHUNKS, OperationTrace.RECEIVED_BYTES, bytes);
    if (trace.kind() == OperationKind.SHUFFLE) {
      site.meters.local.record(bytes);
    }
    site.observer.sent(trace, rank, partition, bytes);
  }

  void sent(int peer, int partition, int bytes) {
    count(peer, OperationTrace.SENT_CHUNKS, OperationTrace.SENT_BYTES, bytes);
    if (counted) {
      meters.sent().record(bytes);
      site.rank.meters.sent(peer, bytes);
      site.observer.sent(trace, peer, partition, bytes);
    }
  }

  void received(int peer, int bytes) {
    count(peer, OperationTrace.RECEIVED_CHUNKS, OperationTrace.RECEIVED_BYTES, bytes);
    if (counted) {
      meters.received().record(bytes);
      site.rank.meters.received(peer, bytes);
    }
  }

  void waited(int peer, boolean forCredit, long nanos) {
    if (forCredit) {
      waited(peer, OperationTrace.CREDIT_WAIT, Cause.NO_CREDIT, nanos);
    } else {
      waited(peer, OperationTrace.SOCKET_WAIT, Cause.SOCKET_FULL, nanos);
    }
  }

  void ended(Inbox inbox, @Nullable Failure failure) {
    long now = site.rank.clock.getAsLong();
    trace.end(now, failure);
    site.rank.meters.flush();
    Operation<?> local = operation;
    if (!counted || local == null) {
      return;
    }
    recordWaits(now);

    if (failure == null && trace.kind() == OperationKind.SHUFFLE) {
      inbox.sizes(this);
    }
    site.meters.of(local.shape.kind()).ended(now - local.beganAt, failure);
    site.observer.ended(trace);
  }

  @Override
  public void of(long partition, long bytes) {
    site.meters.partitionSize.record(bytes);
    site.observer.partition(trace, (int) partition, bytes);
  }

  /** Records the waits for peers since the last call, so that they show while they last. */
  void recordWaits(long now) {
    Operation<?> local = operation;
    if (!counted || local == null || trace.get(site.rank.rank, FINISH_CALLED_AT) == NEVER) {
      return;
    }
    long from = local.finishedAt + recordedNanos;
    for (int peer = 0; peer < site.rank.ranks; peer++) {
      if (peer != site.rank.rank && local.hearsFrom(peer)) {
        splitWaiting(peer, from, now);
      }
    }
    recordedNanos += Math.max(0, now - from);
  }

  /** From its own finish on, a rank waits first for a peer to start, and then for its data. */
  private void splitWaiting(int peer, long from, long now) {

    long arrivedAt = trace.get(peer, FINISH_ARRIVED_AT);
    long beganAt = trace.get(peer, BEGAN_AT);
    long waited = Math.max(0, (arrivedAt == NEVER ? now : arrivedAt) - from);
    long notStarted = beganAt == NEVER ? waited : Math.min(waited, Math.max(0, beganAt - from));
    waited(peer, OperationTrace.NOT_STARTED_WAIT, Cause.NOT_STARTED, notStarted);
    waited(peer, OperationTrace.NO_DATA_WAIT, Cause.NO_DATA, waited - notStarted);
  }

  private void waited(int peer, int field, Cause cause, long nanos) {
    trace.add(peer, field, nanos);
    if (counted) {
      site.rank.meters.waited(peer, cause, nanos);
    }
  }

  private void count(int peer, int chunksField, int bytesField, int bytes) {
    trace.add(peer, chunksField, 1);
    trace.add(peer, bytesField, bytes);
  }
}
