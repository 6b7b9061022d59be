package dev.dovetail.engine.internal.channel.compress;

import dev.dovetail.engine.internal.channel.BufferCopy;
import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.event.EngineListener;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The receiving half of a compressed channel. An uncompressed block goes straight to the caller's
 * buffers. Nothing is read while a block is being expanded.
 */
final class BlockReader {
  /** A header and a small block come in one read. */
  private static final int READ_AHEAD_BYTES = 2 << 10;

  private final Channel raw;
  private final CodecBlock block;
  private final int blockBytes;
  private final EngineListener listener;
  private final ByteBuffer ahead = ByteBuffer.allocateDirect(READ_AHEAD_BYTES).limit(0);
  private final ByteBuffer[] targets = new ByteBuffer[3];
  private final ByteBuffer[] stored = new ByteBuffer[1];
  private BlockHeader header = BlockHeader.plain(0);

  /** The bytes of the present block that have yet to arrive. */
  private long left;

  /** Whether the block is being expanded, or has been and is not all taken. */
  private boolean holdsBlock;

  private boolean ended;

  BlockReader(Channel raw, CodecBlock.Setting setting) {
    this.raw = raw;
    this.block = new CodecBlock(setting);
    this.blockBytes = setting.bytes();
    this.listener = setting.listener();
  }

  /** Takes at most two buffers. */
  long read(ByteBuffer[] into, int count) throws IOException {
    try {
      long moved = 0;
      for (boolean more = true; more && moved == 0 && !block.isWorking(); ) {
        if (holdsBlock) {
          block.check();
          moved = BufferCopy.move(block.plain(), into, count, Long.MAX_VALUE);
          holdsBlock = block.plain().hasRemaining();
        } else if (left == 0) {
          more = readHeader();
        } else if (header.codec() == BlockHeader.NONE) {
          moved = readBody(into, count);
          more = false;
        } else {
          more = readCompressed();
        }
      }
      return moved == 0 && ended ? -1 : moved;
    } catch (WireException e) {
      // The link reads on, and drops what it gets, so that it can still tell the peer why.
      header = BlockHeader.plain(0);
      left = Long.MAX_VALUE;
      holdsBlock = false;
      throw e;
    }
  }

  boolean hasBufferedInput() {
    return !block.isWorking()
        && (holdsBlock
            || ahead.remaining() >= (left > 0 ? 1 : BlockHeader.BYTES)
            || raw.hasBufferedInput());
  }

  boolean awaitsCodec() {
    return block.isWorking();
  }

  void close() {
    block.close();
  }

  private boolean readHeader() throws IOException {
    if (ahead.remaining() < BlockHeader.BYTES) {
      targets[0] = ahead.compact();
      try {
        return receive(1) > 0;
      } finally {
        ahead.flip();
      }
    }
    header = BlockHeader.read(ahead, blockBytes);
    left = header.storedBytes();
    if (header.codec() != BlockHeader.NONE) {
      stored[0] = block.stored().clear();
    }
    return true;
  }

  private boolean readCompressed() throws IOException {
    boolean any = readBody(stored, 1) > 0;
    if (left == 0) {
      stored[0].flip();
      holdsBlock = true;
      block.expand(header);
    }
    return any;
  }

  /** Reads no more than the present block into some buffers, and what follows it ahead. */
  private long readBody(ByteBuffer[] into, int count) throws IOException {
    long moved =
        ahead.hasRemaining() ? BufferCopy.move(ahead, into, count, left) : receiveBody(into, count);
    left -= moved;
    return moved;
  }

  private long receiveBody(ByteBuffer[] into, int count) throws IOException {
    int used = 0;
    long room = 0;
    for (; used < count && room < left; used++) {
      targets[used] = into[used];
      room += into[used].remaining();
    }
    if (room < left) {
      return receive(used);
    }
    ByteBuffer last = into[used - 1];
    int limit = last.limit();
    last.limit(limit - (int) (room - left));
    targets[used] = ahead.clear();
    try {
      return Math.min(left, receive(used + 1));
    } finally {
      last.limit(limit);
      ahead.flip();
    }
  }

  private long receive(int count) throws IOException {
    long read = raw.read(targets, count);
    Arrays.fill(targets, ahead);
    ended = read < 0;
    if (read > 0) {
      listener.bytesRead(read);
    }
    return Math.max(0, read);
  }
}
