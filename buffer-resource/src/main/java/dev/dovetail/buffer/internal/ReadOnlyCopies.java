package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.MemoryException;

/**
 * Makes the copy that Chronicle is lent in place of read-only memory. Chronicle has no read-only
 * view, and a write to read-only pages would kill the JVM.
 */
final class ReadOnlyCopies {
  private final Memory memory;

  ReadOnlyCopies(Memory memory) {
    this.memory = memory;
  }

  /** A copy that is charged, and waited for, like an allocation. The caller releases it. */
  Block copy(Block original) {
    Block copy = allocateBeside(original);
    try {
      copy.view().put(original.view());
      return copy;
    } catch (RuntimeException | Error e) {
      copy.release();
      throw e;
    }
  }

  private Block allocateBeside(Block original) {
    Ledger ledger = memory.ledger;
    long footprint = Memory.footprint(original.size);
    boolean closed;
    synchronized (ledger) {
      closed = ledger.closed;
      if (closed) {
        // Open buffers stay readable, and no budget is left to wait for.
        ledger.addCredit(footprint, null);
      } else if (footprint > ledger.ceiling(Tier.USER) - original.charge) {
        throw new MemoryException(
            "read() copies a read-only buffer, and the budget cannot hold both it and a copy of "
                + original.size
                + " bytes: use byteBuffer(), which copies nothing, or raise the memory limit");
      }
    }
    if (closed) {
      return memory.takeOrCredit(original.size, null);
    }
    try {
      return memory.allocate(
          original.size, null, memory.defaultTimeoutNanos, BlockingCharger.NO_CHECK);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MemoryException("interrupted while waiting to copy a read-only buffer", e);
    }
  }
}
