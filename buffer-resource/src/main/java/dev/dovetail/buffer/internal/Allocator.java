package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.MemoryException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns credit into blocks and back. Live and idle buffers together stay within the limit. */
final class Allocator {
  final ReadOnlyCopies readOnlyCopies;
  private final Ledger ledger;
  private final Admission admission;
  private final Spiller spiller;
  private final Meters meters;
  private final Pool pool = new Pool();
  private final NativeMemory empty = NativeMemory.borrow(ByteBuffer.allocateDirect(0));

  Allocator(
      ReadOnlyCopies readOnlyCopies,
      Ledger ledger,
      Admission admission,
      Spiller spiller,
      Meters meters) {
    this.readOnlyCopies = readOnlyCopies;
    this.ledger = ledger;
    this.admission = admission;
    this.spiller = spiller;
    this.meters = meters;
  }

  /** The hot path: charges a user and pops the pool under one lock, or else changes nothing. */
  @Nullable Block tryPooled(int size, @Nullable Account account) {
    int sizeClass = SizeClass.of(size);
    long charge = SizeClass.bytes(sizeClass);
    NativeMemory memory;
    synchronized (ledger) {
      if (!admission.admits(Tier.USER, charge, account) || (memory = pool.pop(sizeClass)) == null) {
        return null;
      }
      admission.grant(Tier.USER, charge, account);
      spendCredit(charge);
    }
    Block block = block(memory, size, charge, null);
    block.account = account;
    return block;
  }

  Block take(int size, int extraBytes) {
    if (extraBytes < 0) {
      throw new IllegalArgumentException("extra bytes cannot be negative: " + extraBytes);
    }
    return open(size, Memory.footprint(size) + extraBytes, size == 0 ? empty : null, null);
  }

  /** Like {@link #take}, over a user's memory. */
  Block wrap(ByteBuffer memory, Runnable onRelease) {
    int size = memory.capacity();
    return open(size, Memory.footprint(size), NativeMemory.borrow(memory), onRelease);
  }

  /** Spends credit on a block of the given memory, or else of pooled or new memory. */
  private Block open(
      int size, long charge, @Nullable NativeMemory given, @Nullable Runnable onRelease) {
    NativeMemory memory;
    boolean tooManyBuffers;
    List<NativeMemory> evicted;
    synchronized (ledger) {
      spendCredit(charge);
      memory = given == null ? pool.pop(SizeClass.of(size)) : given;
      evicted = excess();
      tooManyBuffers = ledger.buffers > ledger.maxBuffers;
    }
    try {
      evicted.forEach(NativeMemory::free);
      if (memory == null) {
        memory = allocateNative((int) Math.min(Memory.footprint(size), Integer.MAX_VALUE));
      }
      if (tooManyBuffers || onRelease != null) {
        spiller.spillUnlessStalled();
      }
      return block(memory, size, charge, onRelease);
    } catch (RuntimeException | Error e) {
      synchronized (ledger) {
        ledger.buffers--;
        ledger.used -= charge;
        ledger.credit += charge;
      }
      throw e;
    }
  }

  void attach(Block block, int extraBytes) {
    List<NativeMemory> evicted;
    synchronized (ledger) {
      if (block.allocator != this || block.memory == null) {
        throw new IllegalStateException("the block was released, or belongs to another rank");
      }
      ledger.removeCredit(extraBytes);
      ledger.used += extraBytes;
      block.charge += extraBytes;
      if (block.account != null) {
        block.account.add(extraBytes);
      }
      evicted = excess();
    }
    evicted.forEach(NativeMemory::free);
  }

  void release(Block block) {
    NativeMemory memory;
    boolean free = false;
    Runnable wakeUps;
    synchronized (ledger) {
      memory = block.memory;
      if (memory == null) {
        return;
      }
      block.memory = null;
      ledger.used -= block.charge;
      if (block.account != null) {
        block.account.add(-block.charge);
      }
      ledger.buffers--;
      if (block.onRelease == null && !block.escaped && memory.capacity() > 0) {
        free =
            ledger.closed
                || ledger.used + pool.bytes() + memory.capacity() > ledger.limit
                || ledger.buffers + pool.count() >= ledger.maxBuffers;
        if (!free) {
          pool.push(SizeClass.of(memory.capacity()), memory);
        }
      }
      wakeUps = admission.freed();
    }
    if (free) {
      memory.free();
    }
    meters.freed(block.allocatedSize);
    if (block.onRelease != null) {
      spiller.execute(block.onRelease);
    }
    wakeUps.run();
  }

  long pooledBytes() {
    synchronized (ledger) {
      return pool.bytes();
    }
  }

  /** Frees the idle buffers that the budget no longer has room for. */
  void trim() {
    List<NativeMemory> evicted;
    synchronized (ledger) {
      evicted = excess();
    }
    evicted.forEach(NativeMemory::free);
  }

  private List<NativeMemory> excess() {
    return pool.shrinkTo(
        ledger.closed ? 0 : ledger.limit - ledger.used, ledger.maxBuffers - ledger.buffers);
  }

  private void spendCredit(long charge) {
    ledger.removeCredit(charge);
    ledger.used += charge;
    ledger.buffers++;
  }

  private Block block(NativeMemory memory, int size, long charge, @Nullable Runnable onRelease) {
    memory.buffer().clear().limit(size).order(ByteOrder.BIG_ENDIAN);
    Block block = new Block(this, memory, size, charge, onRelease);
    meters.allocated(size);
    return block;
  }

  private NativeMemory allocateNative(int capacity) {
    while (true) {
      try {
        return NativeMemory.allocate(capacity);
      } catch (OutOfMemoryError e) {
        List<NativeMemory> idle;
        String usage;
        synchronized (ledger) {
          idle = pool.shrinkTo(0, 0);
          usage = ledger.describeUsage(Tier.SEND);
        }
        if (idle.isEmpty()) {
          throw new MemoryException(
              "the JVM refused "
                  + Ledger.format(capacity)
                  + " that the budget allows ("
                  + e.getMessage()
                  + "): "
                  + usage
                  + "; raise -XX:MaxDirectMemorySize, which all ranks of a JVM share, or lower the"
                  + " memory limit",
              e);
        }
        idle.forEach(NativeMemory::free);
      }
    }
  }
}
