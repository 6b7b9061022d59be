package dev.dovetail.engine.internal.channel.compress;

import dev.dovetail.engine.internal.channel.BufferCopy;
import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.loop.LoopClock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;

/**
 * The sending half of a compressed channel. One block is compressed while the other is sent. Bytes
 * that are not to be compressed go from the caller's buffers, behind a header.
 */
final class BlockWriter {
  static final int BLOCKS = 2;

  /** Less is not worth the wait for another thread, and control frames must not wait. */
  private static final int LEAST_BYTES = 2 << 10;

  private final Channel raw;
  private final CodecPolicy policy;
  private final LoopClock clock;
  private final EngineListener listener;
  private final ArrayDeque<CodecBlock> free = new ArrayDeque<>();
  private final ArrayDeque<CodecBlock> queued = new ArrayDeque<>();
  private final ByteBuffer header = ByteBuffer.allocateDirect(BlockHeader.BYTES).limit(0);
  private ByteBuffer[] segments = new ByteBuffer[2];

  /** The bytes that the last uncompressed block still expects from the caller. */
  private long plainLeft;

  private boolean refused;
  private boolean firstHasBegun;
  private boolean rawFlushed = true;

  BlockWriter(Channel raw, CodecPolicy policy, CodecBlock.Setting setting) {
    this.raw = raw;
    this.policy = policy;
    this.clock = setting.clock();
    this.listener = setting.listener();
    for (int i = 0; i < BLOCKS; i++) {
      free.add(new CodecBlock(setting));
    }
  }

  /** What a write leaves, the next must offer again, and nothing more. */
  long write(ByteBuffer[] from, int first, int count) throws IOException {
    sendBlocks();
    long offered = 0;
    for (int i = first; i < first + count; i++) {
      offered += from[i].remaining();
    }
    long taken = 0;
    while (isToCompress(offered - taken) && !free.isEmpty()) {
      CodecBlock block = free.remove();
      ByteBuffer plain = block.plain().clear();
      for (int i = first; i < first + count; i++) {
        taken += BufferCopy.move(from[i], plain, Long.MAX_VALUE);
      }
      plain.flip();
      queued.add(block);
      block.compress(policy.codec(), policy);
    }
    if (taken < offered && queued.isEmpty()) {
      taken = sendPlain(from, first, count, offered);
    }
    refused = taken < offered;
    policy.onWrite(taken, refused || !queued.isEmpty(), clock.now());
    return taken;
  }

  boolean flush() throws IOException {
    boolean held = !queued.isEmpty();
    sendBlocks();
    if (held && queued.isEmpty() && !refused) {
      policy.onWrite(0, false, clock.now());
    }
    rawFlushed = raw.flush();
    return rawFlushed && queued.isEmpty();
  }

  /** Returns whether room in the channel below would be of no use now. */
  boolean awaitsCodec() {
    return rawFlushed && !queued.isEmpty() && queued.getFirst().isWorking();
  }

  void close() {
    free.forEach(CodecBlock::close);
    queued.forEach(CodecBlock::close);
  }

  private boolean isToCompress(long bytes) {
    return plainLeft == 0 && bytes >= LEAST_BYTES && policy.codec() != BlockHeader.NONE;
  }

  private long sendPlain(ByteBuffer[] from, int first, int count, long offered) throws IOException {
    if (plainLeft == 0) {
      plainLeft = offered;
      BlockHeader.plain(Math.toIntExact(offered)).write(header);
    }
    if (segments.length <= count) {
      segments = new ByteBuffer[count + 1];
    }
    System.arraycopy(from, first, segments, 1, count);
    long taken = send(count + 1);
    plainLeft -= taken;
    return taken;
  }

  private void sendBlocks() throws IOException {
    while (!queued.isEmpty() && !queued.getFirst().isWorking()) {
      CodecBlock block = queued.getFirst();
      if (!firstHasBegun) {
        firstHasBegun = true;
        block.header().write(header);
      }
      ByteBuffer body = block.header().codec() == BlockHeader.NONE ? block.plain() : block.stored();
      segments[1] = body;
      send(2);
      if (body.hasRemaining()) {
        return;
      }
      firstHasBegun = false;
      free.add(queued.remove());
    }
  }

  /** Sends what is left of the header, and the segments after it; returns the bytes of those. */
  private long send(int count) throws IOException {
    segments[0] = header;
    int headerBytes = header.remaining();
    try {
      long written = raw.write(segments, 0, count);
      listener.bytesWritten(written);
      return Math.max(0, written - headerBytes);
    } finally {
      Arrays.fill(segments, 0, count, header);
    }
  }
}
