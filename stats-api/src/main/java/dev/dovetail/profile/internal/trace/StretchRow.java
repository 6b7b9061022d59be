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
}
