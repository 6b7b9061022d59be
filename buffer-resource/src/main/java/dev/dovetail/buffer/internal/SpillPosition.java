package dev.dovetail.buffer.internal;

/**
 * A spilled record's handle, in one non-negative long. It stays the same when the record moves, and
 * is never reused. It carries the record's cost in memory, so that discarding can do the accounts
 * without reading the disk.
 *
 * <pre>
 * | 0 | record number: 49 bits | payload's size class: 7 bits | extra charge: 7 bits |
 * </pre>
 */
final class SpillPosition {
  /** Extra charges are small, so their classes are this many times finer than buffers'. */
  private static final int FINER = 16;

  private SpillPosition() {}

  static long of(long number, int payloadSize, long extraBytes) {
    int extra = SizeClass.of((int) Math.min(extraBytes * FINER, Integer.MAX_VALUE));
    return (number << 14) | ((long) SizeClass.of(payloadSize) << 7) | extra;
  }

  static long number(long position) {
    return position >>> 14;
  }

  static long charge(long position) {
    return SizeClass.bytes((int) (position >>> 7) & 127)
        + SizeClass.bytes((int) position & 127) / FINER;
  }
}
