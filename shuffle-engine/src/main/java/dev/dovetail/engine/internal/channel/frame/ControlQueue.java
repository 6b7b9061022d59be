package dev.dovetail.engine.internal.channel.frame;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Control frames that wait for the channel. They need no credit, and overtake queued chunks. */
public final class ControlQueue {
  private static final int LARGEST_FRAME = FrameHeader.BYTES + FrameHeader.MAX_CONTROL_BODY;

  private ByteBuffer frames = allocate(LARGEST_FRAME + 512);
  private int taken;
  private int openFrame = -1;

  /** Queues a frame. Its body is what the caller puts into the result before the next call. */
  public ByteBuffer add(FrameType type, int epoch, int operation, int argument, int total) {
    return add(type, 0, epoch, operation, argument, total);
  }

  /** Queues an offer of a chunk. */
  public void offer(FramedChunk chunk) {
    add(FrameType.OFFER, chunk.metadataLength, chunk.epoch, 0, 0, chunk.payloadBytes);
  }

  public boolean isEmpty() {
    return frames.position() == 0;
  }

  private ByteBuffer add(
      FrameType type, int metadataLength, int epoch, int operation, int argument, int total) {
    closeFrame();
    if (frames.remaining() < LARGEST_FRAME) {
      int waiting = frames.position() - taken;
      frames = allocate(2 * (waiting + LARGEST_FRAME)).put(frames.flip().position(taken));
      taken = 0;
    }
    openFrame = frames.position();
    FrameHeader.begin(
        frames, type, FrameHeader.CHECKED, metadataLength, epoch, operation, argument, total);
    return frames;
  }

  /** Copies the next frame if it fits, and returns the length of its body, or else -1. */
  int moveTo(ByteBuffer staging) {
    closeFrame();
    if (isEmpty()) {
      return -1;
    }
    int length = frames.getInt(taken + FrameHeader.LENGTH);
    int bytes = FrameHeader.BYTES + length;
    if (bytes > staging.remaining()) {
      return -1;
    }
    staging.put(staging.position(), frames, taken, bytes).position(staging.position() + bytes);
    taken += bytes;
    if (taken == frames.position()) {
      taken = 0;
      frames.clear();
    }
    return length;
  }

  private void closeFrame() {
    if (openFrame >= 0) {
      int length = frames.position() - openFrame - FrameHeader.BYTES;
      frames.putInt(openFrame + FrameHeader.LENGTH, length);
      openFrame = -1;
    }
  }

  private static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
