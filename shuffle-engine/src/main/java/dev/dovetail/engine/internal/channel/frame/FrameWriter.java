package dev.dovetail.engine.internal.channel.frame;

import dev.dovetail.engine.internal.channel.Channel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Turns control frames and chunks into batches, each one gathering write. Headers and small bodies
 * are copied into a staging buffer; a large payload is written from its own memory.
 *
 * <p>A batch is staged only while {@link #isFlushed}, and then flushed to its end.
 */
public final class FrameWriter {
  /** The most payload in one frame, and so the longest that a control frame has to wait. */
  static final int FRAGMENT_BYTES = 1 << 20;

  private static final int MAX_FRAGMENTS = 16;
  private static final int SMALLEST_PIECE = 1024;

  private final ByteBuffer staging;
  private final ByteBuffer[] views = new ByteBuffer[MAX_FRAGMENTS + 1];
  private final ByteBuffer[] segments = new ByteBuffer[2 * MAX_FRAGMENTS + 1];
  private final Checksum checksum = new Checksum();
  private int firstSegment;
  private int segmentCount;
  private int viewCount;
  private int unviewed;
  private int sequence;
  private long stagedBytes;
  private long flushedBytes;

  /** Borrows a direct buffer of at least 8 KiB. */
  public FrameWriter(ByteBuffer staging) {
    this.staging = staging.order(ByteOrder.LITTLE_ENDIAN);
  }

  public boolean isFlushed() {
    return flushedBytes == stagedBytes;
  }

  /** Returns the bytes staged since the connection began. */
  public long stagedBytes() {
    return stagedBytes;
  }

  public long flushedBytes() {
    return flushedBytes;
  }

  /** Stages as many control frames as fit. */
  public void stage(ControlQueue controls) {
    int at = staging.position();
    for (int length; (length = controls.moveTo(staging)) >= 0; at = staging.position()) {
      seal(at, length, checksum.of(staging, at + FrameHeader.BYTES, length));
    }
  }

  /** Stages the next frame of a chunk if it fits; false means that the batch is full. */
  public boolean stage(FramedChunk chunk, boolean checked) {
    int heapLeft = Math.max(0, chunk.heapBytes() - chunk.stagedBytes);
    int left = chunk.metadataLength + chunk.payloadBytes - chunk.stagedBytes;
    boolean copied = chunk.payloadBytes <= FramedChunk.EAGER_BYTES;
    int room = staging.remaining() - FrameHeader.BYTES;
    if (room < Math.min(copied ? left : heapLeft, SMALLEST_PIECE)
        || viewCount == MAX_FRAGMENTS
        || stagedBytes - flushedBytes >= FRAGMENT_BYTES) {
      return false;
    }
    int at = staging.position();
    FrameHeader.begin(
        staging,
        chunk.begun ? FrameType.MORE : FrameType.CHUNK,
        (checked ? FrameHeader.CHECKED : 0) | (chunk.granted ? FrameHeader.GRANTED : 0),
        chunk.metadataLength,
        chunk.epoch,
        chunk.operation,
        chunk.argument,
        chunk.payloadBytes);
    int length = Math.min(heapLeft, room);
    if (length > 0) {
      staging.put(chunk.heap, chunk.heapOffset + chunk.stagedBytes, length);
    }
    ByteBuffer payload = chunk.direct;
    int from = chunk.stagedBytes + length - chunk.metadataLength;
    int fragment = 0;
    if (payload != null && length == heapLeft) {
      if (copied) {
        int piece = Math.min(left, room) - length;
        staging.put(staging.position(), payload.clear(), from, piece);
        staging.position(staging.position() + piece);
        length += piece;
      } else {
        fragment = Math.min(left - length, FRAGMENT_BYTES);
      }
    }
    checksum.reset();
    if (checked) {
      checksum.add(staging, at + FrameHeader.BYTES, length);
    }
    if (payload != null && fragment > 0) {
      if (checked) {
        checksum.add(payload, from, fragment);
      }
      endView();
      segments[segmentCount++] = payload.limit(from + fragment).position(from);
    }
    seal(at, length + fragment, checksum.value());
    chunk.begun = true;
    chunk.stagedBytes += length + fragment;
    return isStaged(chunk);
  }

  /** Writes what the channel takes, and returns how much that was. */
  public long flush(Channel channel) throws IOException {
    endView();
    long written = channel.write(segments, firstSegment, segmentCount - firstSegment);
    flushedBytes += written;
    if (isFlushed()) {
      discard();
    } else {
      // A drained payload buffer may return to the pool now, so it must not be offered again.
      while (!segments[firstSegment].hasRemaining()) {
        segments[firstSegment++] = staging;
      }
    }
    return written;
  }

  /** Forgets the batch, and with it every payload buffer that it borrowed. */
  public void discard() {
    for (int i = firstSegment; i < segmentCount; i++) {
      segments[i] = staging;
    }
    firstSegment = segmentCount = viewCount = unviewed = 0;
    stagedBytes = flushedBytes;
    staging.clear();
  }

  private static boolean isStaged(FramedChunk chunk) {
    return chunk.stagedBytes == chunk.metadataLength + chunk.payloadBytes;
  }

  private void seal(int at, int length, int bodyCrc) {
    FrameHeader.seal(staging, at, length, sequence++, bodyCrc, checksum);
    stagedBytes += FrameHeader.BYTES + length;
  }

  private void endView() {
    if (unviewed < staging.position()) {
      if (views[viewCount] == null) {
        views[viewCount] = staging.duplicate();
      }
      segments[segmentCount++] = views[viewCount++].limit(staging.position()).position(unviewed);
      unviewed = staging.position();
    }
  }
}
