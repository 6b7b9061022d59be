package dev.dovetail.engine.internal.transport;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.buffer.internal.SpillStore;
import dev.dovetail.buffer.internal.Tier;
import dev.dovetail.buffer.internal.Trigger;
import dev.dovetail.engine.internal.transport.Outgoing.Place;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The chunks that wait for one peer, in order, in memory or on disk. The progress loop adds and
 * takes; the spill thread moves them, outside the lock.
 */
final class SendQueue {
  /** What the spill thread tells the loop. */
  interface Mover {
    /** It has let go of a chunk, which has changed place or was dropped meanwhile. */
    void moved(Outgoing chunk, boolean dropped);

    void failed(Outgoing chunk, Throwable cause);
  }

  private final ArrayDeque<Outgoing> chunks = new ArrayDeque<>();

  /** Those of them that can be spilled, in the same order. */
  private final ArrayDeque<Outgoing> spillable = new ArrayDeque<>();

  private final Memory memory;
  private final Mover mover;

  SendQueue(Memory memory, Mover mover) {
    this.memory = memory;
    this.mover = mover;
  }

  synchronized void add(Outgoing chunk) {
    chunks.addLast(chunk);
    if (chunk.place == Place.MEMORY) {
      spillable.addLast(chunk);
    }
  }

  synchronized @Nullable Outgoing peek() {
    return chunks.peekFirst();
  }

  /** Takes the first chunk out if it is in memory; returns where it is. */
  synchronized Place takeFirst() {
    Place place = chunks.getFirst().place;
    if (place == Place.MEMORY || place == Place.PINNED) {
      Outgoing first = chunks.removeFirst();
      if (place == Place.MEMORY) {
        spillable.removeFirstOccurrence(first);
      }
      first.place = Place.PINNED;
      return Place.PINNED;
    }
    return place;
  }

  /** Starts to reload a chunk that is on disk; false if there is no memory for it yet. */
  boolean reload(Outgoing chunk) {
    if (!memory.tryCharge(Tier.SEND, chunk.charge)) {
      return false;
    }
    synchronized (this) {
      chunk.place = Place.LOADING;
    }
    memory.runOnSpillThread(() -> load(chunk));
    return true;
  }

  /** Removes chunks. Those that the spill thread holds reach the mover, the others {@code gone}. */
  void drop(Predicate<Outgoing> which, Consumer<Outgoing> gone) {
    List<Outgoing> idle = new ArrayList<>();
    synchronized (this) {
      for (Outgoing chunk : chunks) {
        chunk.dropped = which.test(chunk);
        if (chunk.dropped && chunk.place != Place.SPILLING && chunk.place != Place.LOADING) {
          idle.add(chunk);
        }
      }
      chunks.removeIf(chunk -> chunk.dropped);
      spillable.removeIf(chunk -> chunk.dropped);
    }
    for (Outgoing chunk : idle) {
      free(chunk);
      gone.accept(chunk);
    }
  }

  /** On the spill thread: writes out the chunks that would be sent last. */
  long spill(long bytesWanted, Trigger trigger) throws IOException {
    long freed = 0;
    for (Outgoing chunk; freed < bytesWanted && (chunk = beginSpill()) != null; ) {
      Block block = Objects.requireNonNull(chunk.block);
      Place outcome = Place.MEMORY;
      try {
        chunk.diskPosition = memory.store().write(0, chunk.metadata(), block, trigger);
        outcome = Place.DISK;
        freed += block.charge();
        chunk.release();
      } finally {
        endMove(chunk, outcome);
      }
    }
    return freed;
  }

  private synchronized @Nullable Outgoing beginSpill() {
    Outgoing chunk = spillable.pollLast();
    if (chunk != null) {
      chunk.place = Place.SPILLING;
    }
    return chunk;
  }

  private void load(Outgoing chunk) {
    SpillStore store = memory.store();
    Block block = null;
    Place outcome = Place.DISK;
    try {
      block =
          memory.take(chunk.payloadBytes, Budget.extra(chunk.payloadBytes, chunk.metadataLength));
      byte[] metadata = new byte[chunk.metadataLength];
      store.read(chunk.diskPosition, store.header(chunk.diskPosition), metadata, block);
      store.discard(chunk.diskPosition);
      chunk.hold(metadata, block);
      outcome = Place.PINNED;
    } catch (IOException | RuntimeException | Error e) {
      if (block == null) {
        memory.credit(chunk.charge);
      } else {
        block.release();
      }
      mover.failed(chunk, e);
    }
    endMove(chunk, outcome);
  }

  private void endMove(Outgoing chunk, Place place) {
    boolean dropped;
    synchronized (this) {
      chunk.place = place;
      dropped = chunk.dropped;
      if (place == Place.MEMORY && !dropped) {
        spillable.addLast(chunk);
      }
    }
    if (dropped) {
      free(chunk);
    }
    mover.moved(chunk, dropped);
  }

  private void free(Outgoing chunk) {
    if (chunk.place == Place.DISK) {
      memory.store().discard(chunk.diskPosition);
    }
    chunk.release();
  }
}
