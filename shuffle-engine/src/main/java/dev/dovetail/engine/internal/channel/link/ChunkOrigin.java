package dev.dovetail.engine.internal.channel.link;

import dev.dovetail.engine.internal.event.WaitCause;

/** Whoever queued a chunk. It hears exactly once what became of each, in the progress loop. */
public interface ChunkOrigin {
  /** The chunk is in the channel, and its memory is released. */
  void written(int peer, OutgoingChunk chunk);

  /** The chunk will never be sent whole, and its memory is released. */
  void dropped(int peer, OutgoingChunk chunk);

  /** A chunk has waited this much longer for credit or for room in the channel. */
  void waited(int peer, WaitCause cause, long nanos);
}
