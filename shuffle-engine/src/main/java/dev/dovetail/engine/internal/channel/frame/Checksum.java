package dev.dovetail.engine.internal.channel.frame;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** CRC32C over ranges of buffers, leaving their positions and limits as they were. */
final class Checksum {
  private final CRC32C crc = new CRC32C();

  int of(ByteBuffer buffer, int from, int length) {
    crc.reset();
    add(buffer, from, length);
    return value();
  }

  void reset() {
    crc.reset();
  }

  void add(ByteBuffer buffer, int from, int length) {
    int position = buffer.position();
    int limit = buffer.limit();
    crc.update(buffer.limit(from + length).position(from));
    buffer.limit(limit).position(position);
  }

  int value() {
    return (int) crc.getValue();
  }
}
