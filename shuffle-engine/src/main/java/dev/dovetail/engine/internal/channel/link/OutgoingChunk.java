package dev.dovetail.engine.internal.channel.link;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.channel.frame.FrameReader;
import dev.dovetail.engine.internal.channel.frame.FramedChunk;
import org.jspecify.annotations.Nullable;

/** A chunk on its way to a peer. It owns its block. While queued, the queue's lock guards it. */
public final class OutgoingChunk extends FramedChunk {
  enum Place {
    MEMORY,
    /** In memory, and about to be sent: not to be spilled. */
    PINNED,
    SPILLING,
    DISK,
    LOADING
  }

  final ChunkOrigin origin;
  final long charge;
  @Nullable Account account;
  Place place;
  @Nullable Block block;
  long diskPosition;
  boolean dropped;

  /** The count of bytes on the connection at which this chunk's last staged frame ends. */
  long endsAt;

  private OutgoingChunk(
      ChunkOrigin origin,
      int epoch,
      int operation,
      int argument,
      int metadata,
      int size,
      byte[] heap) {
    super(epoch, operation, argument, metadata, size, heap);
    this.origin = origin;
    this.charge = Budget.charge(size, metadata);
    this.place = Place.PINNED;
  }

  /** Takes ownership of a block. */
  public static OutgoingChunk of(
      ChunkOrigin origin, int epoch, int operation, int argument, byte[] metadata, Block payload) {
    OutgoingChunk chunk =
        new OutgoingChunk(
            origin, epoch, operation, argument, metadata.length, payload.size(), metadata);
    chunk.hold(metadata, payload);
    chunk.place = Place.MEMORY;
    chunk.account = payload.account();
    return chunk;
  }

  /** Sends part of an array that nobody will change, so one copy serves all peers. */
  public static OutgoingChunk ofHeap(
      ChunkOrigin origin, int epoch, int operation, byte[] bytes, int offset, int length) {
    OutgoingChunk chunk = new OutgoingChunk(origin, epoch, operation, 0, 0, length, bytes);
    chunk.heapOffset = offset;
    return chunk;
  }

  byte[] metadata() {
    return heap;
  }

  void hold(byte[] metadata, Block payload) {
    heap = metadata;
    block = payload;
    direct = payload.buffer();
  }

  void release() {
    Block held = block;
    block = null;
    direct = null;
    heap = FrameReader.NO_METADATA;
    if (held != null) {
      held.release();
    }
  }
}
