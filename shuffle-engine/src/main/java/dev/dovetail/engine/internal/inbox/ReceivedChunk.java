package dev.dovetail.engine.internal.inbox;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.frame.FrameReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A chunk that has arrived: a block that it owns, or a record on disk. */
public final class ReceivedChunk {
  public final long key;
  public final int source;
  public final byte[] metadata;
  final @Nullable Block block;
  final long diskPosition;
  @Nullable ReceivedChunk next;

  ReceivedChunk(long key, int source, byte[] metadata, Block block) {
    this.key = key;
    this.source = source;
    this.metadata = metadata;
    this.block = block;
    this.diskPosition = 0;
  }

  ReceivedChunk(long key, long diskPosition) {
    this.key = key;
    this.source = -1;
    this.metadata = FrameReader.NO_METADATA;
    this.block = null;
    this.diskPosition = diskPosition;
  }

  public boolean isOnDisk() {
    return block == null;
  }

  /** Returns the payload of a chunk that is in memory. */
  public Block payload() {
    return Objects.requireNonNull(block, "the chunk is on disk");
  }
}
