package dev.dovetail.profile.internal.trace;

/**
 * The columns of a stretch: the steps and calls up to the end of every 32nd call. The order is part
 * of the saved format.
 */
public final class StretchRow {
  /** The same on all ranks. */
  public static final int INDEX = 0;

  public static final int START = 1;

  public static final int END = 2;

  /** The row after its last step. */
  public static final int STEPS_END = 3;

  public static final int CALLS_END = 4;

  public static final int WIDTH = 5;

  private StretchRow() {}

  /** Divides a stretch's length by a fraction that is random, but the same on every rank. */
  public static long priority(long index, long nanos) {
    long mixed = (index + 1) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return 1 + (long) ((double) nanos / (((mixed >>> 40) + 1) * 0x1p-24));
  }
}
