package dev.dovetail.engine.internal.channel.link;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.buffer.internal.SpillStore;
import dev.dovetail.buffer.internal.Tier;
import dev.dovetail.buffer.internal.Trigger;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.channel.link.OutgoingChunk.Place;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The chunks that wait for one peer, in order, in memory or on disk. The progress loop adds and
 * takes; the spill thread moves them, outside the lock.
 */
final class SendQueue {
  /** Told, in the loop, that the spill thread has moved a chunk, which may have been dropped. */
  interface MoveListener {
    void moved(OutgoingChunk chunk, boolean dropped);
  }

  private final ArrayDeque<OutgoingChunk> chunks = new ArrayDeque<>();

  /** Those of them that can be spilled, in the same order. */
  private final ArrayDeque<OutgoingChunk> spillable = new ArrayDeque<>();

  private final Memory memory;
  private final Executor loop;
  private final Consumer<Throwable> onDiskFailure;

  SendQueue(Memory memory, Executor loop, Consumer<Throwable> onDiskFailure) {
    this.memory = memory;
    this.loop = loop;
    this.onDiskFailure = onDiskFailure;
  }

  synchronized void add(OutgoingChunk chunk) {
    chunks.addLast(chunk);
    if (chunk.place == Place.MEMORY) {
      spillable.addLast(chunk);
    }
  }

  synchronized @Nullable OutgoingChunk peek() {
    return chunks.peekFirst();
  }

  /** Takes the first chunk out if it is in memory; returns where it is. */
  synchronized Place takeFirst() {
    Place place = chunks.getFirst().place;
    if (place == Place.MEMORY || place == Place.PINNED) {
      OutgoingChunk first = chunks.removeFirst();
      if (place == Place.MEMORY) {
        spillable.removeFirstOccurrence(first);
      }
      first.place = Place.PINNED;
      return Place.PINNED;
    }
    return place;
  }

  /** Starts to reload a chunk that is on disk; false if there is no memory for it yet. */
  boolean reload(OutgoingChunk chunk, MoveListener listener) {
    if (!memory.tryCharge(Tier.SEND, chunk.charge)) {
      return false;
    }
    synchronized (this) {
      chunk.place = Place.LOADING;
    }
    memory.runOnSpillThread(() -> load(chunk, listener));
    return true;
  }

  /**
   * Removes chunks. Those that the spill thread holds reach the listener, the others {@code gone}.
   */
  void drop(Predicate<OutgoingChunk> which, Consumer<OutgoingChunk> gone) {
    List<OutgoingChunk> idle = new ArrayList<>();
    synchronized (this) {
      for (OutgoingChunk chunk : chunks) {
        chunk.dropped = which.test(chunk);
        if (chunk.dropped && chunk.place != Place.SPILLING && chunk.place != Place.LOADING) {
          idle.add(chunk);
        }
      }
      chunks.removeIf(chunk -> chunk.dropped);
      spillable.removeIf(chunk -> chunk.dropped);
    }
    for (OutgoingChunk chunk : idle) {
      free(chunk);
      gone.accept(chunk);
    }
  }

  /** On the spill thread: writes out the chunks that would be sent last. */
  long spill(long bytesWanted, Trigger trigger, MoveListener listener) throws IOException {
    long freed = 0;
    for (OutgoingChunk chunk; freed < bytesWanted && (chunk = beginSpill()) != null; ) {
      Block block = Objects.requireNonNull(chunk.block);
      Place outcome = Place.MEMORY;
      try {
        chunk.diskPosition = memory.store().write(0, chunk.metadata(), block, trigger);
        outcome = Place.DISK;
        freed += block.charge();
        chunk.release();
      } finally {
        endMove(chunk, outcome, listener);
      }
    }
    return freed;
  }

  private synchronized @Nullable OutgoingChunk beginSpill() {
    OutgoingChunk chunk = spillable.pollLast();
    if (chunk != null) {
      chunk.place = Place.SPILLING;
    }
    return chunk;
  }

  private void load(OutgoingChunk chunk, MoveListener listener) {
    SpillStore store = memory.store();
    Block block = null;
    Place outcome = Place.DISK;
    try {
      block =
          memory.take(chunk.payloadBytes, Budget.extra(chunk.payloadBytes, chunk.metadataLength));
      if (chunk.account != null) {
        chunk.account.adopt(block);
      }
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
      loop.execute(
          () -> {
            if (!chunk.dropped) {
              onDiskFailure.accept(e);
            }
          });
    }
    endMove(chunk, outcome, listener);
  }

  private void endMove(OutgoingChunk chunk, Place place, MoveListener listener) {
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
    loop.execute(() -> listener.moved(chunk, dropped));
  }

  private void free(OutgoingChunk chunk) {
    if (chunk.place == Place.DISK) {
      memory.store().discard(chunk.diskPosition);
    }
    chunk.release();
  }
}
