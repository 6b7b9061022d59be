package dev.dovetail.engine.internal.channel.credit;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.buffer.internal.Tier;
import dev.dovetail.engine.internal.channel.frame.ControlQueue;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.WireException;
import org.jspecify.annotations.Nullable;

/**
 * The memory that this rank has reserved for one peer's chunks. Credit is charged to the ledger
 * before it is given, so the channel can always be read.
 */
public final class ReceiveCredit {
  private final Memory memory;
  private final ControlQueue controls;
  private Budget budget;
  private int epoch;
  private long standing;
  private long offered;
  private long granted;

  public ReceiveCredit(Memory memory, ControlQueue controls, Budget budget) {
    this.memory = memory;
    this.controls = controls;
    this.budget = budget;
  }

  /** Takes back all credit, and gives the next under another budget. */
  public void beginEpoch(int number, Budget epochBudget) {
    revoke();
    epoch = number;
    budget = epochBudget;
  }

  public long standing() {
    return standing;
  }

  public void onOffer(FrameHeader header) throws WireException {
    if (offered != 0 || granted != 0) {
      throw new WireException("a second offer before the first was settled");
    }
    offered = charge(header);
  }

  public void onDecline() throws WireException {
    if (granted == 0) {
      throw new WireException("the return of a grant that was never made");
    }
    memory.credit(granted);
    granted = 0;
  }

  /** Spends credit on the chunk that begins; returns its block, or null if it is not wanted. */
  public @Nullable Block spend(FrameHeader header, boolean wanted) throws WireException {
    long charge = charge(header);
    if (header.isGranted() ? charge != granted : charge > standing) {
      throw new WireException("a chunk of " + header.total + " bytes without credit");
    }
    Block block = null;
    if (wanted) {
      block = memory.take(header.total, Budget.extra(header.total, header.metadataLength));
    } else {
      memory.credit(charge);
    }
    if (header.isGranted()) {
      granted = 0;
    } else {
      standing -= charge;
    }
    return block;
  }

  /** Returns whether the peer is short enough of credit to be worth a write of its own. */
  public boolean isDue() {
    return offered != 0 || 2 * standing < budget.windowBytes();
  }

  /**
   * Gives the credit that is due; false if memory for it was lacking.
   *
   * @param writingAnyway whether other frames are about to leave, so that credit costs no write
   */
  public boolean give(boolean writingAnyway) {
    if (offered != 0) {
      if (!memory.tryCharge(Tier.RECEIVE, offered)) {
        return false;
      }
      granted = offered;
      offered = 0;
      controls.add(FrameType.GRANT, epoch, 0, 0, 0);
    }
    int window = budget.windowBytes();
    long spent = window - standing;
    if (spent > (writingAnyway ? window / 8 : window / 2)) {
      // Standing credit may lie unused for ever, so it stays out of the floors.
      if (!memory.tryCharge(Tier.USER, spent)) {
        return false;
      }
      standing = window;
      controls.add(FrameType.CREDIT, epoch, 0, 0, (int) spent);
    }
    return true;
  }

  /** Takes back all credit. */
  public void revoke() {
    long reserved = standing + granted;
    standing = offered = granted = 0;
    if (reserved > 0) {
      memory.credit(reserved);
    }
  }

  private long charge(FrameHeader header) throws WireException {
    if (header.total > budget.maxChunkBytes()) {
      throw new WireException("a chunk of " + header.total + " bytes, above the agreed limit");
    }
    return Budget.charge(header.total, header.metadataLength);
  }
}
