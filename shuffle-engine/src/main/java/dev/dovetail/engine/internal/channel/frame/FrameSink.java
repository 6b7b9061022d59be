package dev.dovetail.engine.internal.channel.frame;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Takes what a {@link FrameReader} has validated. Headers and bodies are lent for the call. */
public interface FrameSink {
  /** Bytes came off the channel; their frames follow. */
  void bytesRead(long count);

  void control(FrameHeader header, ByteBuffer body) throws WireException;

  /** Returns where a chunk's payload goes, which the reader borrows, or null to skip the chunk. */
  @Nullable ByteBuffer chunkBegins(FrameHeader header) throws WireException;

  /** The chunk that was not skipped is whole, and has passed its checksums. */
  void chunkEnded(byte[] metadata) throws WireException;
}
