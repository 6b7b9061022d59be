package dev.dovetail.engine.internal.channel.frame;

import dev.dovetail.engine.internal.channel.Channel;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Splits a byte stream into frames and puts chunks together. Small frames pass through a staging
 * buffer, many to a read; a large payload goes from the channel straight into its own memory.
 */
public final class FrameReader {
  public static final byte[] NO_METADATA = new byte[0];

  private static final int DIRECT_READ_BYTES = 4 << 10;

  /** Enough for the headers that precede a large payload, so that little of it is copied. */
  private static final int HEADER_READ_BYTES = 512;

  /** One busy peer must not keep the loop from the others. */
  private static final int READS_PER_TURN = 8;

  private final ByteBuffer staging;
  private final ByteBuffer controlBody;
  private final ByteBuffer[] targets = new ByteBuffer[2];
  private final FrameSink sink;
  private final FrameHeader header = new FrameHeader();
  private final Checksum checksum = new Checksum();
  private final Checksum bodyChecksum = new Checksum();

  private int parsed;
  private int filled;
  private int sequence;
  private boolean discarding;
  private boolean awaitsControlBody;
  private boolean expectsLarge;

  private int frameLeft;
  private int chunkLeft;
  private int chunkDone;
  private byte[] metadata = NO_METADATA;
  private @Nullable ByteBuffer payload;

  /** Borrows a direct buffer of at least 8 KiB. */
  public FrameReader(ByteBuffer staging, FrameSink sink) {
    this.staging = staging.order(ByteOrder.LITTLE_ENDIAN);
    this.controlBody = staging.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    this.sink = sink;
  }

  /**
   * Reads what has arrived, and returns whether there was anything.
   *
   * @throws EOFException at the end of the stream
   */
  public boolean read(Channel channel) throws IOException {
    boolean any = false;
    for (int turn = 0; turn < READS_PER_TURN; turn++) {
      ByteBuffer target = payload;
      boolean direct =
          target != null && frameLeft >= DIRECT_READ_BYTES && chunkDone >= metadata.length;
      long wanted = prepare(direct ? target : null);
      long count = channel.read(targets, direct ? 2 : 1);
      targets[0] = staging;
      if (count < 0) {
        throw new EOFException("the connection was closed");
      }
      if (count == 0) {
        break;
      }
      any = true;
      filled = staging.position();
      staging.clear();
      sink.bytesRead(count);
      if (direct && target != null) {
        int piece = (int) Math.min(count, frameLeft);
        if (header.isChecked()) {
          bodyChecksum.add(target, chunkDone - metadata.length, piece);
        }
        advance(piece);
      }
      parse();
      if (count < wanted || discarding) {
        break;
      }
    }
    return any;
  }

  /** Gives back the buffer of the chunk in progress, whose remaining bytes will be skipped. */
  public void abandonChunk() {
    payload = null;
    metadata = NO_METADATA;
  }

  /** From now on bytes are read only to be dropped. */
  public void discardInput() {
    discarding = true;
    abandonChunk();
  }

  private long prepare(@Nullable ByteBuffer target) {
    int kept = discarding ? 0 : filled - parsed;
    if (kept > 0 && parsed > 0) {
      staging.limit(filled).position(parsed).compact();
    }
    parsed = 0;
    filled = kept;
    boolean headersOnly = target != null || (expectsLarge && frameLeft == 0 && !awaitsControlBody);
    staging
        .limit(headersOnly && !discarding ? HEADER_READ_BYTES : staging.capacity())
        .position(kept);
    if (target == null) {
      targets[0] = staging;
      return staging.remaining();
    }
    int at = chunkDone - metadata.length;
    targets[0] = target.limit(at + frameLeft).position(at);
    targets[1] = staging;
    return (long) frameLeft + staging.remaining();
  }

  private void parse() throws WireException {
    while (!discarding) {
      int available = filled - parsed;
      if (frameLeft > 0) {
        if (available == 0) {
          return;
        }
        copyBody(Math.min(available, frameLeft));
      } else if (awaitsControlBody) {
        if (available < header.length) {
          return;
        }
        deliverControl();
      } else if (available >= FrameHeader.BYTES) {
        header.decode(staging, parsed, sequence++, checksum);
        parsed += FrameHeader.BYTES;
        awaitsControlBody = !header.type.isData();
        if (!awaitsControlBody) {
          beginData();
        }
      } else {
        return;
      }
    }
  }

  private void deliverControl() throws WireException {
    if (checksum.of(staging, parsed, header.length) != header.bodyCrc) {
      throw new WireException("a " + header.type + " frame that fails its checksum");
    }
    controlBody.limit(parsed + header.length).position(parsed);
    parsed += header.length;
    awaitsControlBody = false;
    if (header.type == FrameType.EPOCH) {
      // A reset may cut a chunk off between two of its frames.
      chunkLeft = 0;
    }
    sink.control(header, controlBody);
  }

  private void beginData() throws WireException {
    boolean first = header.type == FrameType.CHUNK;
    if (first != (chunkLeft == 0)) {
      throw new WireException(first ? "a chunk inside a chunk" : "a fragment of no chunk");
    }
    if (first) {
      chunkLeft = header.metadataLength + header.total;
      chunkDone = 0;
      expectsLarge = header.total > FramedChunk.EAGER_BYTES;
    }
    if (header.length > chunkLeft) {
      throw new WireException("a fragment that overruns its chunk");
    }
    if (first) {
      payload = sink.chunkBegins(header);
      boolean none = payload == null || header.metadataLength == 0;
      metadata = none ? NO_METADATA : new byte[header.metadataLength];
    }
    frameLeft = header.length;
    bodyChecksum.reset();
    if (frameLeft == 0) {
      advance(0);
    }
  }

  private void copyBody(int count) throws WireException {
    if (header.isChecked()) {
      bodyChecksum.add(staging, parsed, count);
    }
    ByteBuffer target = payload;
    if (target != null) {
      int toMetadata = Math.max(0, Math.min(count, metadata.length - chunkDone));
      if (toMetadata > 0) {
        staging.get(parsed, metadata, chunkDone, toMetadata);
      }
      if (count > toMetadata) {
        int at = chunkDone + toMetadata - metadata.length;
        target.clear().put(at, staging, parsed + toMetadata, count - toMetadata);
      }
    }
    parsed += count;
    advance(count);
  }

  private void advance(int count) throws WireException {
    frameLeft -= count;
    chunkLeft -= count;
    chunkDone += count;
    if (frameLeft > 0) {
      return;
    }
    if (header.isChecked() && bodyChecksum.value() != header.bodyCrc) {
      throw new WireException("a chunk that fails its checksum");
    }
    if (chunkLeft == 0 && payload != null) {
      byte[] whole = metadata;
      abandonChunk();
      sink.chunkEnded(whole);
    }
  }
}
