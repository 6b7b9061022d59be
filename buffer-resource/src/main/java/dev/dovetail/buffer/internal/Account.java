package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.stats.Share;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a query, or of a part of one. What an account holds, its parents hold too, and the
 * root's limit holds for all. Any thread may call it; the ledger's lock guards it.
 */
public final class Account {
  final Account root;
  private final Memory memory;
  private final Ledger ledger;
  private @Nullable Account parent;
  private long held;
  private long peak;
  private long spilled;
  private long waitedNanos;

  // Only a root uses the fields below.
  private long limit = Long.MAX_VALUE;
  private long reserved;
  private @Nullable Share share;
  private SpillSource source = (bytes, trigger) -> 0;
  private boolean spillRequested;

  /** Creates a root without a limit. */
  public Account(Memory memory) {
    this.memory = memory;
    this.ledger = memory.ledger;
    this.root = this;
  }

  private Account(Account parent) {
    this.memory = parent.memory;
    this.ledger = parent.ledger;
    this.root = parent.root;
    this.parent = parent;
  }

  public Account child() {
    return new Account(this);
  }

  /** Before a root is used: sets where its spills and waits are recorded. */
  public void recordInto(Share value) {
    share = value;
  }

  /** Sets a root's limit, and what to spill to keep it. */
  public void limitTo(long bytes, SpillSource chunks) {
    synchronized (ledger) {
      limit = bytes;
      source = chunks;
    }
    spillToFit(0);
  }

  /** Takes over a block that is in no account yet. That may pass the limit until it is spilled. */
  public void adopt(Block block) {
    if (block.account == null) {
      boolean over;
      synchronized (ledger) {
        block.account = this;
        add(block.charge);
        over = excess(0) > 0;
      }
      if (over) {
        spillToFit(0);
      }
    }
  }

  /** Moves a child of the root under another account of that root, with all that it has held. */
  public void moveUnder(Account other) {
    synchronized (ledger) {
      parent = other;
      for (Account account = other; account != null && account != root; account = account.parent) {
        account.held += held;
        account.peak = Math.max(Math.max(account.peak, peak), account.held);
        account.spilled += spilled;
      }
    }
  }

  /** Returns its figures; the limit is the rank's if that is lower. */
  public MemoryUsage usage() {
    synchronized (ledger) {
      return new MemoryUsage(
          Math.min(root.limit, ledger.limit), held - reserved, reserved, peak, spilled, held);
    }
  }

  /** Returns how long threads have waited for its memory. */
  public long waitedNanos() {
    synchronized (ledger) {
      return waitedNanos;
    }
  }

  static @Nullable Share shareOf(@Nullable Account account) {
    return account == null ? null : account.root.share;
  }

  /** Under the lock: charges, or gives back a negative amount. */
  void add(long bytes) {
    for (Account account = this; account != null; account = account.parent) {
      account.held += bytes;
      account.peak = Math.max(account.peak, account.held);
    }
  }

  /** Under the lock: notes how much of what it holds is reserved. */
  void addReserved(long bytes) {
    root.reserved += bytes;
  }

  void addSpilled(long bytes) {
    synchronized (ledger) {
      for (Account account = this; account != null; account = account.parent) {
        account.spilled += bytes;
      }
    }
  }

  void addWaited(long nanos) {
    synchronized (ledger) {
      for (Account account = this; account != null; account = account.parent) {
        account.waitedNanos += nanos;
      }
    }
  }

  /** Under the lock. */
  long limit() {
    return root.limit;
  }

  /** Under the lock: returns what its root holds. */
  long heldByAll() {
    return root.held;
  }

  /** Under the lock: returns by how much so many more bytes would pass the limit. */
  long excess(long bytes) {
    return root.limit == Long.MAX_VALUE
        ? 0
        : Math.max(0, Math.min(bytes, Long.MAX_VALUE / 2) - root.limit + root.held);
  }

  /**
   * Outside the lock: has the root's chunks spilled until so many more bytes are within its limit.
   */
  void spillToFit(long bytes) {
    synchronized (ledger) {
      if (root.spillRequested || ledger.closed || excess(bytes) == 0) {
        return;
      }
      root.spillRequested = true;
    }
    memory.spiller.executeSpill(() -> root.spill(bytes));
  }

  /** It frees an eighth of the limit more, so that passes are few and large. */
  private void spill(long bytes) throws IOException {
    long excess;
    SpillSource chunks;
    synchronized (ledger) {
      spillRequested = false;
      excess = ledger.closed || excess(bytes) == 0 ? 0 : excess(bytes) + limit / 8;
      chunks = source;
    }
    chunks.spill(excess, Trigger.ALLOCATION);
  }
}
