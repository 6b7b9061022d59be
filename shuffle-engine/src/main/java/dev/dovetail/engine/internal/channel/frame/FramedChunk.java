package dev.dovetail.engine.internal.channel.frame;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A chunk as the writer sees it: bytes on the heap, then bytes off it. The heap bytes are the
 * metadata, or the whole payload of a collective.
 */
public class FramedChunk {
  /** Larger payloads go to the channel from where they lie; smaller ones are copied together. */
  public static final int EAGER_BYTES = 16 << 10;

  public final int epoch;
  public final int operation;
  public final int argument;
  public final int metadataLength;
  public final int payloadBytes;

  protected byte[] heap;
  protected int heapOffset;
  protected @Nullable ByteBuffer direct;
  boolean granted;

  boolean begun;
  int stagedBytes;

  public FramedChunk(
      int epoch, int operation, int argument, int metadataLength, int payloadBytes, byte[] heap) {
    this.epoch = epoch;
    this.operation = operation;
    this.argument = argument;
    this.metadataLength = metadataLength;
    this.payloadBytes = payloadBytes;
    this.heap = heap;
  }

  /** Marks it as paid for by a grant, not by standing credit. */
  public final void payWithGrant() {
    granted = true;
  }

  int heapBytes() {
    return direct == null ? metadataLength + payloadBytes : metadataLength;
  }
}
