package dev.dovetail.profile.internal.trace;

/**
 * The columns of a span in which a rank's whole process stood still. The order is part of the saved
 * format.
 */
public final class PauseRow {
  /** {@link #GC}, {@link #STOPPED} or {@link #THROTTLED}. */
  public static final int KIND = 0;

  public static final int START = 1;

  public static final int END = 2;

  /** Less than the span if it stands for several pauses. */
  public static final int NANOS = 3;

  public static final int WIDTH = 4;

  public static final int GC = 0;

  /** By a signal, a debugger or the host. */
  public static final int STOPPED = 1;

  /** By its CPU quota. */
  public static final int THROTTLED = 2;

  private PauseRow() {}
}
