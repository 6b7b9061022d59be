package dev.dovetail.engine.internal.channel.compress;

import dev.dovetail.engine.internal.channel.frame.WireException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * What precedes each block of a compressed channel's stream (little-endian).
 *
 * <pre>
 *  0  codec: 0 none, 1 LZ4, 2 Zstandard
 *  4  bytes that follow
 *  8  bytes once expanded
 * 12  CRC32C of the bytes that follow, if they are compressed
 * 16  CRC32C of bytes 0 to 15
 * </pre>
 */
record BlockHeader(int codec, int storedBytes, int plainBytes, int checksum) {
  static final int BYTES = 20;
  static final int NONE = 0;
  static final int LZ4 = 1;
  static final int ZSTD = 2;

  private static final int CHECKED_BYTES = 16;

  static BlockHeader plain(int bytes) {
    return new BlockHeader(NONE, bytes, bytes, 0);
  }

  /** Takes a header from a buffer, and refuses one that would expand beyond the block size. */
  static BlockHeader read(ByteBuffer from, int blockBytes) throws WireException {
    int expected = checksum(from.slice(from.position(), CHECKED_BYTES));
    from.order(ByteOrder.LITTLE_ENDIAN);
    var header = new BlockHeader(from.getInt(), from.getInt(), from.getInt(), from.getInt());
    if (from.getInt() != expected) {
      throw new WireException("a block header that fails its checksum");
    }
    boolean fits =
        switch (header.codec) {
          case NONE -> header.storedBytes == header.plainBytes;
          case LZ4, ZSTD ->
              header.storedBytes < header.plainBytes && header.plainBytes <= blockBytes;
          default -> throw new WireException("a block of the unknown codec " + header.codec);
        };
    if (!fits || header.storedBytes <= 0) {
      throw new WireException(
          "a block of %d bytes that declares %d once expanded, where the limit is %d"
              .formatted(header.storedBytes, header.plainBytes, blockBytes));
    }
    return header;
  }

  /** Leaves the header in a buffer, ready to be sent. */
  void write(ByteBuffer to) {
    to.clear().order(ByteOrder.LITTLE_ENDIAN);
    to.putInt(codec).putInt(storedBytes).putInt(plainBytes).putInt(checksum);
    to.putInt(checksum(to.slice(0, CHECKED_BYTES))).flip();
  }

  static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.duplicate());
    return (int) crc.getValue();
  }
}
