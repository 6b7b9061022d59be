package dev.dovetail.engine;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.internal.Buffers;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameReader;
import dev.dovetail.engine.internal.inbox.ReceivedChunk;
import java.util.Objects;

/**
 * What ranks send each other: a few bytes of metadata on the heap, and a payload off it. A chunk
 * owns its payload buffer. One thread at a time may use it.
 */
public final class Chunk implements AutoCloseable {
  final byte[] metadata;
  private final Buffer payload;
  private final int source;
  private final int partition;
  private boolean kept;

  private Chunk(byte[] metadata, Buffer payload, int source, int partition) {
    this.metadata = metadata;
    this.payload = Objects.requireNonNull(payload, "payload");
    this.source = source;
    this.partition = partition;
  }

  /** Returns a chunk without metadata, which owns the buffer from now on. */
  public static Chunk of(Buffer payload) {
    return new Chunk(FrameReader.NO_METADATA, payload, -1, -1);
  }

  /**
   * Returns a chunk with a copy of the metadata, which owns the buffer from now on.
   *
   * @throws IllegalArgumentException if the metadata is above 65,535 bytes; the buffer is closed
   */
  public static Chunk of(byte[] metadata, Buffer payload) {
    if (metadata.length > FrameHeader.MAX_METADATA) {
      payload.close();
      throw new IllegalArgumentException(
          "metadata of %d bytes is above the limit of %d: move it into the payload"
              .formatted(metadata.length, FrameHeader.MAX_METADATA));
    }
    return new Chunk(metadata.clone(), payload, -1, -1);
  }

  static Chunk received(ReceivedChunk chunk, int partition) {
    return new Chunk(chunk.metadata, Buffers.adopt(chunk.payload()), chunk.source, partition);
  }

  /** Returns a copy of the metadata. */
  public byte[] metadata() {
    return metadata.length == 0 ? metadata : metadata.clone();
  }

  /** Returns the payload, which is valid until the chunk is closed, inserted or sent. */
  public Buffer payload() {
    return payload;
  }

  /** Returns the rank that sent it, or -1 for a chunk that was made here and has not travelled. */
  public int source() {
    return source;
  }

  /** Returns the partition that it was inserted into, or -1 if it did not come from a shuffle. */
  public int partition() {
    return partition;
  }

  /**
   * Keeps a chunk that was lent to a callback: the caller must now close it. Until then it counts
   * against the budget and cannot be spilled.
   *
   * @return this chunk
   */
  public Chunk keep() {
    kept = true;
    return this;
  }

  /** Releases the payload. It does nothing after an earlier close, an insert or a send. */
  @Override
  public void close() {
    payload.close();
  }

  void endLoan() {
    if (!kept) {
      close();
    }
  }
}
