package dev.dovetail.buffer.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The layout of a record in a spill file, big-endian. Both checksums start from the record's {@link
 * SpillPosition}, so a whole record in the wrong place is refused too.
 *
 * <pre>
 *  0 magic and version    4 source       8 metadata length   12 payload size
 * 16 trigger             20 header CRC  24 record CRC        28 metadata, then payload
 * </pre>
 */
final class SpillRecord {
  static final int MAGIC = 0x44565301;
  static final int HEADER_BYTES = 28;

  private static final int SOURCE = 4;
  private static final int METADATA_LENGTH = 8;
  private static final int PAYLOAD_SIZE = 12;
  private static final int TRIGGER = 16;
  private static final int HEADER_CRC = 20;
  private static final int RECORD_CRC = 24;

  private SpillRecord() {}

  /** Puts header and metadata at the start of {@code out}. */
  @SuppressWarnings("EnumOrdinal") // A spill file never outlives the process that wrote it.
  static void encode(
      ByteBuffer out,
      long position,
      int source,
      Trigger trigger,
      byte[] metadata,
      ByteBuffer payload) {
    out.clear().putInt(MAGIC).putInt(source).putInt(metadata.length).putInt(payload.remaining());
    out.putInt(trigger.ordinal());
    CRC32C crc = headerCrc(out, position);
    out.putInt((int) crc.getValue());
    crc.update(metadata);
    crc.update(payload.duplicate());
    out.putInt((int) crc.getValue()).put(metadata);
  }

  static SpillHeader header(ByteBuffer head, long position) throws IOException {
    if (head.getInt(0) != MAGIC
        || head.getInt(HEADER_CRC) != (int) headerCrc(head, position).getValue()) {
      throw new IOException("the record is corrupt: its header fails its checksum");
    }
    return new SpillHeader(
        head.getInt(SOURCE), head.getInt(METADATA_LENGTH), head.getInt(PAYLOAD_SIZE));
  }

  /** Checks header and metadata (all of {@code head}) and payload, and says why they spilled. */
  @SuppressWarnings("EnumOrdinal")
  static Trigger verify(ByteBuffer head, long position, ByteBuffer payload) throws IOException {
    CRC32C crc = headerCrc(head, position);
    crc.update(head.slice(HEADER_BYTES, head.limit() - HEADER_BYTES));
    crc.update(payload);
    if (head.getInt(RECORD_CRC) != (int) crc.getValue()) {
      throw new IOException("the record is corrupt: it fails its checksum");
    }
    return Trigger.values()[head.getInt(TRIGGER)];
  }

  private static CRC32C headerCrc(ByteBuffer head, long position) {
    CRC32C crc = new CRC32C();
    crc.update(ByteBuffer.allocate(Long.BYTES).putLong(0, position));
    crc.update(head.slice(0, HEADER_CRC));
    return crc;
  }
}
