package dev.dovetail.engine.internal.loop;

/**
 * Wakes a sleeper without losing a wake-up, and without a system call while it is awake. Each side
 * writes its own flag and then reads the other's, so at least one sees the other.
 */
public final class WakeSignal {
  private volatile boolean signalled;
  private volatile boolean asleep;

  /** After publishing input; returns whether the sleeper has to be woken. */
  public boolean signal() {
    signalled = true;
    return asleep;
  }

  /** Before looking for input. */
  public void clear() {
    if (signalled) {
      signalled = false;
    }
  }

  /**
   * After finding none; returns whether it is safe to sleep. {@link #wokeUp} follows either way.
   */
  public boolean maySleep() {
    asleep = true;
    return !signalled;
  }

  public void wokeUp() {
    asleep = false;
  }
}
