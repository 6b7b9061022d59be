package dev.dovetail.engine.internal.channel;

/**
 * A channel whose readiness is learnt without a system call. Its connection carries only wake-ups
 * and the end of the stream.
 */
public interface PolledChannel extends Channel {
  boolean isWritable();

  /** The connection has bytes, or has ended. */
  void onConnectionReady();

  /** Asks the peer for a wake-up, and returns false if there is work to do instead of sleeping. */
  boolean beginSleep(boolean wantsWrite);

  void endSleep();
}
