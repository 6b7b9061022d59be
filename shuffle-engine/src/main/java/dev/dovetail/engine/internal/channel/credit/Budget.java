package dev.dovetail.engine.internal.channel.credit;

import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.config.Sizes;
import java.util.OptionalInt;

/**
 * How a rank's memory limit is divided.
 *
 * <p>A floor is the charge of one largest chunk, and {@link dev.dovetail.buffer.internal.Tier} says
 * how many each stage must leave free. The limit holds at least eight floors, of which standing
 * credit takes at most an eighth, so users can always hold three largest chunks.
 *
 * @param limitBytes the whole budget
 * @param maxChunkBytes the largest payload that this rank accepts
 * @param stagingBytes the size of each of a link's two staging buffers
 * @param peers how many links there are
 * @param channelBytes what the channels hold: rings in shared memory, and compression buffers
 */
public record Budget(
    long limitBytes, int maxChunkBytes, int stagingBytes, int peers, long channelBytes) {
  private static final int FLOORS = 8;
  private static final int DEFAULT_CHUNKS = 16;
  private static final int MIN_DEFAULT_CHUNK = 64 << 10;
  private static final int MIN_STAGING = 8 << 10;

  /** A chunk without payload still takes heap, so it must not be free. */
  private static final int EMPTY_CHUNK_BYTES = 256;

  /** Divides a new engine's limit, or throws with the size that would work. */
  public static Budget of(long limitBytes, OptionalInt maxChunkBytes, int ranks) {
    int peers = ranks - 1;
    int chunk = chunkFor(limitBytes, maxChunkBytes);
    long spare = Math.min(limitBytes / 32, limitBytes - FLOORS * floorFor(chunk));
    int staging = (int) clamp(spare / 2 / Math.max(1, peers), MIN_STAGING, 256 << 10);
    return new Budget(limitBytes, chunk, staging, peers, 0).checked();
  }

  /** Divides another limit for the same links, or throws with the size that would work. */
  public Budget withLimit(long newLimitBytes, OptionalInt newMaxChunkBytes) {
    int chunk = chunkFor(newLimitBytes, newMaxChunkBytes);
    return new Budget(newLimitBytes, chunk, stagingBytes, peers, channelBytes).checked();
  }

  /** Returns how much the channels may hold. */
  public long channelAllowance() {
    return Math.min(limitBytes / 16, limitBytes - smallestLimitFor(maxChunkBytes));
  }

  public Budget withChannels(long bytes) {
    return new Budget(limitBytes, maxChunkBytes, stagingBytes, peers, bytes).checked();
  }

  /** Returns what the ledger charges for a chunk. Sender and receiver must agree on it. */
  public static long charge(int payloadBytes, int metadataLength) {
    return Memory.footprint(payloadBytes) + extra(payloadBytes, metadataLength);
  }

  /** Returns the part of {@link #charge} that is not the payload's buffer. */
  public static int extra(int payloadBytes, int metadataLength) {
    return metadataLength + (payloadBytes == 0 ? EMPTY_CHUNK_BYTES : 0);
  }

  public long floorBytes() {
    return floorFor(maxChunkBytes);
  }

  /** Returns the smallest limit that this rank could run on with such chunks. */
  public long smallestLimitFor(int chunkBytes) {
    return FLOORS * floorFor(chunkBytes) + allStagingBytes();
  }

  /** Returns what the links hold for themselves. */
  public long allStagingBytes() {
    return 2L * peers * stagingBytes + channelBytes;
  }

  /** Returns the standing credit of each peer, out of what the links' own buffers leave. */
  int windowBytes() {
    return (int) Math.min((limitBytes - allStagingBytes()) / FLOORS / Math.max(1, peers), 16 << 20);
  }

  /** Returns how much may be queued for one peer before inserts wait. */
  public long queueBytes() {
    return clamp(limitBytes / 8 / Math.max(1, peers), 16 << 10, 16 << 20);
  }

  private Budget checked() {
    long smallest = smallestLimitFor(maxChunkBytes);
    if (limitBytes < smallest) {
      throw new IllegalArgumentException(
          "a memory limit of %s is too small for chunks of up to %s on %d ranks: use at least %dKiB"
              .formatted(
                  Sizes.format(limitBytes),
                  Sizes.format(maxChunkBytes),
                  peers + 1,
                  (smallest + 1023) / 1024));
    }
    return this;
  }

  private static int chunkFor(long limitBytes, OptionalInt wanted) {
    if (wanted.orElse(0) > FrameHeader.MAX_PAYLOAD) {
      throw new IllegalArgumentException("the largest chunk cannot be above 1 GiB");
    }
    long share = Long.highestOneBit(limitBytes / DEFAULT_CHUNKS);
    return wanted.orElse((int) clamp(share, MIN_DEFAULT_CHUNK, FrameHeader.MAX_PAYLOAD));
  }

  private static long floorFor(int chunkBytes) {
    return charge(chunkBytes, FrameHeader.MAX_METADATA + 1);
  }

  private static long clamp(long value, long low, long high) {
    return Math.max(low, Math.min(high, value));
  }
}
