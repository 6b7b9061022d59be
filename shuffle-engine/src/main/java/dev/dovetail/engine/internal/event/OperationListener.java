package dev.dovetail.engine.internal.event;

import dev.dovetail.profile.Failure;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hears what one operation does on this rank, under the rules of {@link EngineListener}. A peer's
 * events may come before {@link #opened}; after {@link #ended} only {@link #consumed} comes. A
 * peer's instants have been shifted by the estimated offset between the two clocks.
 */
public interface OperationListener {
  OperationListener NONE = new OperationListener() {};

  /**
   * This rank has opened it, with the ranks that it hears from and sends to; null stands for all.
   */
  default void opened(
      long serial,
      CallerListener caller,
      OperationKind kind,
      long beganAt,
      @Nullable BitSet sources,
      @Nullable BitSet destinations) {}

  /** Other ranks pass it on, so a peer counts as complete from the instant at which it began. */
  default void relayed() {}

  default void peerOpened(int peer, long beganAt) {}

  /** The code of a rank, this one included, has said that it inserted everything. */
  default void finishCalled(int rank, long calledAt) {}

  /** All that a peer declared has arrived. */
  default void peerCompleted(int peer, long now) {}

  /** A chunk has reached a peer's channel, or stayed local when the peer is this rank. */
  default void sent(int peer, int payloadBytes) {}

  default void received(int peer, int payloadBytes) {}

  /** Its next chunk has waited this much longer for credit or for room in the channel. */
  default void waited(int peer, WaitCause cause, long nanos) {}

  /** Comes regularly while it is open here. */
  default void stillOpen(long now) {}

  /** Just before a shuffle succeeds, for each partition here that received a chunk. */
  default void partitionReceived(long partition, long payloadBytes) {}

  /** The program has told the heaviest keys among the rows that it inserted. */
  default void keysReported(long rows, List<InsertedKey> keys) {}

  /** It has succeeded or failed; the user learns of that only after this returns. */
  default void ended(@Nullable Failure failure) {}

  /**
   * On the user's thread: its callbacks spent this long on chunks that it took out, up to an
   * instant.
   */
  default void consumed(long nanos, long until, boolean streaming) {}
}
