package dev.dovetail.engine.internal.event;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.profile.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Hears what one rank's protocol does. Calls come from the progress loop and must not block, unless
 * a method says otherwise. Instants are on the rank's monotonic clock.
 */
public interface EngineListener extends CallerListener {
  /** On any thread: some rank has opened a query; returns where its further events go. */
  default QueryListener querySeen(String name, int epoch, Account memory) {
    return QueryListener.NONE;
  }

  /** Some rank has opened a user's operation; returns where its further events go. */
  default OperationListener operationSeen(String name, OperationKind kind, int epoch) {
    return OperationListener.NONE;
  }

  /** A message has reached a peer's channel, or stayed local when the peer is this rank. */
  default void messageSent(int peer, int payloadBytes) {}

  default void messageReceived(int peer, int payloadBytes) {}

  /** A message has waited this much longer for credit or for room in the channel. */
  default void messageWaited(int peer, WaitCause cause, long nanos) {}

  default void bytesWritten(long count) {}

  default void bytesRead(long count) {}

  /** A block was compressed, or left as it was if it did not shrink. */
  default void compressed(String codec, int plainBytes, int storedBytes, long nanos) {}

  default void expanded(String codec, long nanos) {}

  /** A chunk was offered, because the standing credit did not cover it. */
  default void creditRequested() {}

  /** The estimate of a peer's clock changed: its reading minus this rank's, and the error bound. */
  default void clockMeasured(int peer, long offsetNanos, long errorNanos) {}

  /** Comes once for each peer. */
  default void peerLost(int peer) {}

  /** The first failure of the epoch, other than a cancel, reset or own close, has been agreed. */
  default void firstFailure(Failure failure) {}

  /** A further failure of the whole engine has been agreed. */
  default void laterFailure(Failure failure) {}

  /** A reset has ended the epoch's operations. No chunk of the next epoch has moved yet. */
  default void epochEnded() {}

  /** Every rank has joined an epoch; 0 is the start. */
  default void epochReady(int epoch) {}

  default void functionCalled(String name, long nanos) {}

  /**
   * A cycle of the loop has done work.
   *
   * @param oldestBeganAt when the oldest open operation began, if there is one
   */
  default void cycleEnded(long beganAt, int openOperations, long oldestBeganAt) {}

  /** Comes about every 10 ms while operations run, and every 250 ms otherwise. */
  default void tick(long now, int connectedPeers) {}

  /** Comes about every 250 ms: what has waited longest for a peer, if that is a second or more. */
  default void stalled(@Nullable Stall stall) {}

  /** The loop has ended for good. */
  default void stopped() {}
}
