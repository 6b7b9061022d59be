package dev.dovetail.engine.internal.channel.credit;

import dev.dovetail.engine.internal.channel.frame.ControlQueue;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.FramedChunk;
import dev.dovetail.engine.internal.channel.frame.WireException;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one peer has reserved for this rank's chunks: its standing credit, or else a
 * grant for one chunk, of which one at a time is asked for.
 */
public final class SendCredit {
  private final ControlQueue controls;
  private long standing;
  private @Nullable FramedChunk offered;
  private boolean granted;

  public SendCredit(ControlQueue controls) {
    this.controls = controls;
  }

  public long standing() {
    return standing;
  }

  public boolean isAwaitingGrant() {
    return offered != null && !granted;
  }

  public void onCredit(int bytes) {
    standing += bytes;
  }

  public void onGrant() throws WireException {
    if (!isAwaitingGrant()) {
      throw new WireException("a grant that nobody asked for");
    }
    granted = true;
  }

  /**
   * Returns whether the next chunk, if any, may leave. If not, it offers that chunk, or returns the
   * grant of one that was dropped meanwhile.
   */
  public boolean covers(@Nullable FramedChunk next) {
    if (isAwaitingGrant()) {
      return false;
    }
    if (offered != null && offered != next) {
      controls.add(FrameType.DECLINE, offered.epoch, 0, 0, 0);
      offered = null;
      granted = false;
      return false;
    }
    if (next != null && !granted && standing < charge(next)) {
      controls.offer(next);
      offered = next;
      return false;
    }
    return next != null;
  }

  /** Pays for a chunk that is {@linkplain #covers covered}. */
  public void spend(FramedChunk chunk) {
    if (granted) {
      chunk.payWithGrant();
      offered = null;
      granted = false;
    } else {
      standing -= charge(chunk);
    }
  }

  /** Forgets all credit, which the end of an epoch voids. */
  public void clear() {
    standing = 0;
    offered = null;
    granted = false;
  }

  private static long charge(FramedChunk chunk) {
    return Budget.charge(chunk.payloadBytes, chunk.metadataLength);
  }
}
