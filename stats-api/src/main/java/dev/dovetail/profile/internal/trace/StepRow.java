package dev.dovetail.profile.internal.trace;

/**
 * The columns of a step: one thread's time up to a point at which it opened, finished or awaited a
 * call. Durations are nanoseconds within the step. The order is part of the saved format.
 */
public final class StepRow {
  public static final int THREAD = 0;

  /** {@link #OPEN}, {@link #FINISH}, {@link #AWAIT} or {@link #END}. */
  public static final int POINT = 1;

  /** The call's {@link CallRow#SERIAL}. */
  public static final int CALL = 2;

  public static final int AT = 3;

  /** The thread's previous point, or {@link #AT} if it had none. */
  public static final int SINCE = 4;

  /** For the end of the call, or for its chunks. */
  public static final int WAITED = 5;

  /** For room to insert. */
  public static final int BLOCKED = 6;

  /** The receiver that blocked it longest. */
  public static final int BLOCKED_BY = 7;

  /** In callbacks on received chunks. */
  public static final int CONSUMING = 8;

  /** For memory, or for a chunk to be read back. */
  public static final int STALLED = 9;

  /** For messages and for the engine's own collectives. */
  public static final int UNTRACED = 10;

  /** On a core, outside the wait; 0 if unknown, as for steps under 2 ms. */
  public static final int CPU = 11;

  /** Runnable but without a core, outside the wait. */
  public static final int RUN_DELAY = 12;

  /** The same inside the wait. */
  public static final int WAIT_RUN_DELAY = 13;

  public static final int WIDTH = 14;

  public static final int OPEN = 0;
  public static final int FINISH = 1;
  public static final int AWAIT = 2;

  /** The end of the work in the window. */
  public static final int END = 3;

  private StepRow() {}
}
