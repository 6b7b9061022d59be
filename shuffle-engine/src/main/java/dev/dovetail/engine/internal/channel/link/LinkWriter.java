package dev.dovetail.engine.internal.channel.link;

import dev.dovetail.buffer.internal.Trigger;
import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.credit.SendCredit;
import dev.dovetail.engine.internal.channel.frame.ControlQueue;
import dev.dovetail.engine.internal.channel.frame.FrameWriter;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.event.WaitCause;
import dev.dovetail.engine.internal.loop.LoopClock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The sending half of a link: takes queued chunks as credit allows, and writes them in batches. */
final class LinkWriter {
  private static final long NOT_WAITING = Long.MIN_VALUE;

  /** A queue that moved this recently will free its memory sooner than the disk would. */
  private static final long MOVING_NANOS = 100_000_000;

  final ControlQueue controls = new ControlQueue();
  final SendCredit credit = new SendCredit(controls);
  private final int peer;
  private final FrameWriter frames;
  private final SendQueue queue;
  private final PeerQueue dueWrites;
  private final LoopClock clock;
  private final EngineListener listener;
  private final ArrayDeque<OutgoingChunk> staged = new ArrayDeque<>();
  private @Nullable OutgoingChunk current;
  private @Nullable OutgoingChunk offered;
  private long offeredAt;
  private long channelFullAt = NOT_WAITING;
  private boolean checksums;
  private boolean starved;
  private int unsent;

  /** When a chunk last moved, or joined an empty queue. The spill thread reads it. */
  private volatile long movedAt;

  LinkWriter(
      int peer,
      ByteBuffer staging,
      SendQueue queue,
      PeerQueue dueWrites,
      LoopClock clock,
      EngineListener listener) {
    this.peer = peer;
    this.frames = new FrameWriter(staging);
    this.queue = queue;
    this.dueWrites = dueWrites;
    this.clock = clock;
    this.listener = listener;
  }

  /** Asks for a turn to write. */
  void schedule() {
    dueWrites.add(peer);
  }

  void useChecksums(boolean on) {
    checksums = on;
  }

  void add(OutgoingChunk chunk) {
    if (unsent++ == 0) {
      movedAt = clock.now();
    }
    queue.add(chunk);
    schedule();
  }

  void onGrant() throws WireException {
    recordCreditWait();
    credit.onGrant();
    offered = null;
  }

  /** Reports the waits that are still open, as far as they have gone. */
  void recordWaits() {
    recordCreditWait();
    recordChannelWait();
  }

  boolean isChannelFull() {
    return channelFullAt != NOT_WAITING;
  }

  /** Returns whether the next chunk is on disk and there was no memory to reload it. */
  boolean isStarved() {
    return starved;
  }

  boolean hasChunks() {
    return unsent > 0;
  }

  boolean isFlushed() {
    return !isChannelFull() && controls.isEmpty();
  }

  /** Stages and writes one batch; returns whether any byte moved. */
  boolean write(Channel channel) throws IOException {
    boolean wasFull = isChannelFull();
    if (frames.isFlushed()) {
      stageBatch();
      if (frames.isFlushed() && !wasFull) {
        return false;
      }
    }
    recordChannelWait();
    long written = frames.isFlushed() ? 0 : frames.flush(channel);
    if (!channel.reportsTraffic()) {
      listener.bytesWritten(written);
    }
    channelFullAt = channel.flush() && frames.isFlushed() ? NOT_WAITING : clock.read();
    if (!staged.isEmpty() && staged.getFirst().endsAt <= frames.flushedBytes()) {
      movedAt = clock.now();
      do {
        settle(staged.removeFirst());
      } while (!staged.isEmpty() && staged.getFirst().endsAt <= frames.flushedBytes());
    }
    return written > 0 || (wasFull && !isChannelFull());
  }

  /** Drops queued chunks. One that has begun goes on, as the peer has set memory aside for it. */
  void drop(Predicate<OutgoingChunk> which) {
    if (unsent > 0) {
      queue.drop(which, this::onDropped);
    }
  }

  /** Drops all chunks and all credit. A frame that is half written is still completed. */
  void endEpoch() {
    credit.clear();
    offered = null;
    starved = false;
    OutgoingChunk cut = current;
    current = null;
    if (cut != null) {
      cut.dropped = true;
      cut.endsAt = frames.stagedBytes();
      if (frames.isFlushed()) {
        settle(cut);
      } else {
        staged.addLast(cut);
      }
    }
    drop(chunk -> true);
  }

  /** The channel is gone: releases everything. */
  void abandon() {
    frames.discard();
    channelFullAt = NOT_WAITING;
    while (!staged.isEmpty()) {
      staged.getFirst().dropped = true;
      settle(staged.removeFirst());
    }
    endEpoch();
  }

  /** On the spill thread: writes out chunks if the peer is not taking them. */
  long spill(long bytesWanted, Trigger trigger) throws IOException {
    boolean stuck = clock.read() - movedAt > MOVING_NANOS;
    return stuck || trigger == Trigger.HEADROOM
        ? queue.spill(bytesWanted, trigger, this::onMoved)
        : 0;
  }

  /** The spill thread has finished with a chunk, which has changed place or was dropped. */
  private void onMoved(OutgoingChunk chunk, boolean dropped) {
    if (dropped) {
      onDropped(chunk);
    }
    schedule();
  }

  private void onDropped(OutgoingChunk chunk) {
    unsent--;
    chunk.origin.dropped(peer, chunk);
  }

  private void stageBatch() {
    // Controls go first: an operation's OPEN must precede its chunks.
    for (frames.stage(controls); controls.isEmpty(); ) {
      OutgoingChunk chunk = current == null ? takeNext() : current;
      current = chunk;
      if (chunk == null) {
        frames.stage(controls);
        return;
      }
      if (!frames.stage(chunk, checksums)) {
        return;
      }
      chunk.endsAt = frames.stagedBytes();
      staged.addLast(chunk);
      current = null;
    }
  }

  /** Returns the next chunk once it is paid for and in memory. */
  private @Nullable OutgoingChunk takeNext() {
    starved = false;
    if (credit.isAwaitingGrant()) {
      return null;
    }
    OutgoingChunk next = unsent == 0 ? null : queue.peek();
    if (!credit.covers(next) || next == null) {
      if (credit.isAwaitingGrant()) {
        offered = next;
        offeredAt = clock.now();
        listener.creditRequested();
      }
      return null;
    }
    OutgoingChunk.Place place = queue.takeFirst();
    if (place != OutgoingChunk.Place.PINNED) {
      starved = place == OutgoingChunk.Place.DISK && !queue.reload(next, this::onMoved);
      return null;
    }
    credit.spend(next);
    return next;
  }

  private void settle(OutgoingChunk chunk) {
    chunk.release();
    if (chunk.dropped) {
      onDropped(chunk);
    } else {
      unsent--;
      chunk.origin.written(peer, chunk);
    }
  }

  private void recordCreditWait() {
    if (offered != null && !offered.dropped && clock.now() - offeredAt > 0) {
      offered.origin.waited(peer, WaitCause.NO_CREDIT, clock.now() - offeredAt);
      offeredAt = clock.now();
    }
  }

  private void recordChannelWait() {
    if (isChannelFull() && clock.now() - channelFullAt > 0) {
      OutgoingChunk held = staged.isEmpty() ? current : staged.getFirst();
      if (held != null) {
        held.origin.waited(peer, WaitCause.SOCKET_FULL, clock.now() - channelFullAt);
        channelFullAt = clock.now();
      }
    }
  }
}
