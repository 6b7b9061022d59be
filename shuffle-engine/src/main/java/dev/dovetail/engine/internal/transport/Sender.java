package dev.dovetail.engine.internal.transport;

import dev.dovetail.engine.internal.transport.Outgoing.Place;
import dev.dovetail.engine.internal.wire.ByteStream;
import dev.dovetail.engine.internal.wire.ControlQueue;
import dev.dovetail.engine.internal.wire.FrameType;
import dev.dovetail.engine.internal.wire.FrameWriter;
import dev.dovetail.engine.internal.wire.WireException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of a link. A chunk leaves only against memory that the peer has reserved: its
 * standing credit, or else a grant for this one chunk, of which one at a time is asked for.
 */
final class Sender {
  private static final long NOT_WAITING = Long.MIN_VALUE;

  final ControlQueue controls = new ControlQueue();
  final SendQueue queue;

  private final int peer;
  private final Surroundings rank;
  private final FrameWriter writer;
  private final ArrayDeque<Outgoing> staged = new ArrayDeque<>();
  private @Nullable Outgoing current;
  private long credit;
  private @Nullable Outgoing offered;
  private boolean granted;
  private long offeredAt;
  private long socketFullAt = NOT_WAITING;
  private boolean starved;

  /** When a chunk last moved, or joined an empty queue. The spill thread reads it. */
  volatile long movedAt;

  private int unsent;

  Sender(int peer, Surroundings rank, ByteBuffer staging, SendQueue.Mover mover) {
    this.peer = peer;
    this.rank = rank;
    this.writer = new FrameWriter(staging);
    this.queue = new SendQueue(rank.memory, mover);
  }

  void add(Outgoing chunk) {
    if (unsent++ == 0) {
      movedAt = rank.now;
    }
    queue.add(chunk);
  }

  long credit() {
    return credit;
  }

  void onCredit(int bytes) {
    credit += bytes;
  }

  void onGrant() throws WireException {
    if (offered == null || granted) {
      throw new WireException("a grant that nobody asked for");
    }
    recordCreditWait();
    granted = true;
  }

  /** Reports the waits that are still open, as far as they have gone. */
  void recordWaits() {
    recordCreditWait();
    recordSocketWait();
  }

  boolean isSocketFull() {
    return socketFullAt != NOT_WAITING;
  }

  /** Returns whether the next chunk is on disk and there was no memory to reload it. */
  boolean isStarved() {
    return starved;
  }

  boolean hasChunks() {
    return unsent > 0;
  }

  boolean isFlushed() {
    return writer.isFlushed() && controls.isEmpty();
  }

  /** Stages and writes one batch; returns whether any byte moved. */
  boolean pump(ByteStream stream) throws IOException {
    if (writer.isFlushed()) {
      stageBatch();
      if (writer.isFlushed()) {
        return false;
      }
    }
    recordSocketWait();
    long written = writer.flush(stream);
    socketFullAt = writer.isFlushed() ? NOT_WAITING : rank.clock.getAsLong();
    rank.meters.wireSent.add(written);
    if (!staged.isEmpty() && staged.getFirst().endsAt <= writer.flushedBytes()) {
      movedAt = rank.now;
      do {
        settle(staged.removeFirst());
      } while (!staged.isEmpty() && staged.getFirst().endsAt <= writer.flushedBytes());
    }
    return written > 0;
  }

  /** Drops queued chunks. One that has begun goes on, as the peer has set memory aside for it. */
  void drop(Predicate<Outgoing> which) {
    if (unsent > 0) {
      queue.drop(which, this::onDropped);
    }
  }

  /** Drops all chunks and forfeits all credit. A frame that is half written is still completed. */
  void endEpoch() {
    credit = 0;
    offered = null;
    granted = false;
    starved = false;
    Outgoing cut = current;
    current = null;
    if (cut != null) {
      cut.dropped = true;
      cut.endsAt = writer.stagedBytes();
      if (writer.isFlushed()) {
        settle(cut);
      } else {
        staged.addLast(cut);
      }
    }
    drop(chunk -> true);
  }

  /** The connection is gone: releases everything. */
  void abandon() {
    writer.discard();
    socketFullAt = NOT_WAITING;
    while (!staged.isEmpty()) {
      staged.getFirst().dropped = true;
      settle(staged.removeFirst());
    }
    endEpoch();
  }

  void onDropped(Outgoing chunk) {
    unsent--;
    chunk.origin.dropped(peer, chunk);
  }

  private void stageBatch() {
    // Controls go first: an operation's OPEN must precede its chunks.
    for (writer.stage(controls); controls.isEmpty(); ) {
      Outgoing chunk = current == null ? admit() : current;
      current = chunk;
      if (chunk == null) {
        writer.stage(controls);
        return;
      }
      if (!writer.stage(chunk, rank.checksums)) {
        return;
      }
      chunk.endsAt = writer.stagedBytes();
      staged.addLast(chunk);
      current = null;
    }
  }

  /** Returns the next chunk once it is paid for and in memory. */
  private @Nullable Outgoing admit() {
    starved = false;
    if (offered != null && !granted) {
      return null;
    }
    Outgoing next = unsent == 0 ? null : queue.peek();
    if (offered != null && offered != next) {
      controls.add(FrameType.DECLINE, offered.epoch, 0, 0, 0);
      offered = null;
      granted = false;
      return null;
    }
    if (next == null) {
      return null;
    }
    if (!granted && credit < next.charge) {
      controls.offer(next);
      offered = next;
      offeredAt = rank.now;
      rank.meters.offers.increment();
      return null;
    }
    Place place = queue.takeFirst();
    if (place != Place.PINNED) {
      starved = place == Place.DISK && !queue.reload(next);
      return null;
    }
    if (granted) {
      next.payWithGrant();
      offered = null;
      granted = false;
    } else {
      credit -= next.charge;
    }
    return next;
  }

  private void settle(Outgoing chunk) {
    chunk.release();
    if (chunk.dropped) {
      onDropped(chunk);
    } else {
      unsent--;
      chunk.origin.written(peer, chunk);
    }
  }

  private void recordCreditWait() {
    if (offered != null && !granted && !offered.dropped) {
      waited(offered, true, rank.now - offeredAt);
      offeredAt = rank.now;
    }
  }

  private void recordSocketWait() {
    Outgoing held = staged.isEmpty() ? current : staged.getFirst();
    if (isSocketFull() && held != null && rank.now - socketFullAt > 0) {
      waited(held, false, rank.now - socketFullAt);
      socketFullAt = rank.now;
    }
  }

  private void waited(Outgoing chunk, boolean forCredit, long nanos) {
    if (nanos > 0) {
      chunk.origin.waited(peer, forCredit, nanos);
    }
  }
}
