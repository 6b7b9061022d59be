package dev.dovetail.engine.internal.channel.frame;

import java.nio.ByteBuffer;

/**
 * The header of the frame being read, and the layout of every header (little-endian).
 *
 * <pre>
 *  0  type (1)   flags (1)   metadata length (2)
 *  4  length of the body
 *  8  epoch
 * 12  operation, as the sender numbers it
 * 16  sequence, counting the frames of this direction
 * 20  argument: partition or tag
 * 24  total: payload bytes of the whole chunk
 * 28  CRC32C of the body, if CHECKED
 * 32  CRC32C of bytes 0 to 31
 * </pre>
 */
public final class FrameHeader {
  public static final int BYTES = 36;
  public static final int MAX_METADATA = 0xFFFF;
  public static final int MAX_PAYLOAD = 1 << 30;
  public static final int MAX_CONTROL_BODY = 4096;

  static final int CHECKED = 1;
  static final int GRANTED = 2;

  static final int TYPE = 0;
  static final int FLAGS = 1;
  static final int METADATA_LENGTH = 2;
  static final int LENGTH = 4;
  static final int EPOCH = 8;
  static final int OPERATION = 12;
  static final int SEQUENCE = 16;
  static final int ARGUMENT = 20;
  static final int TOTAL = 24;
  static final int BODY_CRC = 28;
  static final int HEADER_CRC = 32;

  public FrameType type = FrameType.PING;
  public int metadataLength;
  public int epoch;
  public int operation;
  public int argument;
  public int total;
  int flags;
  int length;
  int bodyCrc;

  /** Returns whether the chunk is paid for by a grant, not by standing credit. */
  public boolean isGranted() {
    return (flags & GRANTED) != 0;
  }

  boolean isChecked() {
    return (flags & CHECKED) != 0;
  }

  void decode(ByteBuffer from, int at, int expectedSequence, Checksum checksum)
      throws WireException {
    if (checksum.of(from, at, HEADER_CRC) != from.getInt(at + HEADER_CRC)) {
      throw new WireException("a frame header that fails its checksum");
    }
    int sequence = from.getInt(at + SEQUENCE);
    if (sequence != expectedSequence) {
      throw new WireException("frame " + sequence + " where " + expectedSequence + " was due");
    }
    type = FrameType.of(from.get(at + TYPE));
    flags = from.get(at + FLAGS);
    metadataLength = from.getChar(at + METADATA_LENGTH);
    length = from.getInt(at + LENGTH);
    epoch = from.getInt(at + EPOCH);
    operation = from.getInt(at + OPERATION);
    argument = from.getInt(at + ARGUMENT);
    total = from.getInt(at + TOTAL);
    bodyCrc = from.getInt(at + BODY_CRC);
    if (length < 0 || (!type.isData() && length > MAX_CONTROL_BODY)) {
      throw new WireException("a " + type + " frame of " + length + " bytes");
    }
    if (total < 0 || total > MAX_PAYLOAD) {
      throw new WireException("a " + type + " frame that declares " + total + " bytes");
    }
  }

  /** Appends a header that still lacks its length, sequence and checksums. */
  static void begin(
      ByteBuffer to,
      FrameType type,
      int flags,
      int metadataLength,
      int epoch,
      int operation,
      int argument,
      int total) {
    int at = to.position();
    to.put(at + TYPE, type.code)
        .put(at + FLAGS, (byte) flags)
        .putChar(at + METADATA_LENGTH, (char) metadataLength)
        .putInt(at + EPOCH, epoch)
        .putInt(at + OPERATION, operation)
        .putInt(at + ARGUMENT, argument)
        .putInt(at + TOTAL, total)
        .position(at + BYTES);
  }

  static void seal(
      ByteBuffer to, int at, int length, int sequence, int bodyCrc, Checksum checksum) {
    to.putInt(at + LENGTH, length).putInt(at + SEQUENCE, sequence).putInt(at + BODY_CRC, bodyCrc);
    to.putInt(at + HEADER_CRC, checksum.of(to, at, HEADER_CRC));
  }
}
