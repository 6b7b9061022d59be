package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.MemoryException;
import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.buffer.Reservation;
import dev.dovetail.buffer.Spillable;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Statistics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The public API over a {@link Memory}: everything here is charged to {@link Tier#USER}. */
final class MemoryResource implements BufferResource {
  private final Memory memory;
  private final Ledger ledger;
  private final boolean ownsMemory;

  private final @Nullable BufferOwner owner;
  private final Runnable check;

  MemoryResource(Memory memory, boolean ownsMemory, @Nullable BufferOwner owner) {
    this.owner = owner;
    this.check = owner == null ? BlockingCharger.NO_CHECK : owner::throwIfEnded;
    this.memory = memory;
    this.ledger = memory.ledger;
    this.ownsMemory = ownsMemory;
  }

  @Override
  public Statistics statistics() {
    return memory.statistics();
  }

  @Override
  public Buffer allocate(int size) throws InterruptedException {
    return new BlockBuffer(memory.allocate(size, account(), memory.defaultTimeoutNanos, check));
  }

  @Override
  public Buffer allocate(int size, Duration timeout) throws InterruptedException {
    return new BlockBuffer(memory.allocate(size, account(), nanos(timeout), check));
  }

  @Override
  public @Nullable Buffer tryAllocate(int size) {
    Account account = account();
    Block block = memory.allocator.tryPooled(size, account);
    if (block != null) {
      return new BlockBuffer(block);
    }
    return tryCharge(Memory.footprint(size), account) == 0
        ? new BlockBuffer(memory.takeOrCredit(size, account))
        : null;
  }

  @Override
  public Buffer copyOf(byte[] bytes) throws InterruptedException {
    Block block = memory.allocate(bytes.length, account(), memory.defaultTimeoutNanos, check);
    block.buffer().put(0, bytes);
    return new BlockBuffer(block);
  }

  @Override
  public Buffer wrap(ByteBuffer direct, Runnable onRelease) throws InterruptedException {
    Objects.requireNonNull(onRelease, "onRelease");
    if (!direct.isDirect()) {
      throw new IllegalArgumentException(
          "only a direct buffer can be wrapped; copyOf takes heap bytes");
    }
    ByteBuffer slice = direct.slice();
    ForeignMemory.requireShareable(slice);
    long footprint = Memory.footprint(slice.capacity());
    Account account = account();
    memory.charger.charge(Tier.USER, footprint, account, false, memory.defaultTimeoutNanos, check);
    try {
      Block block = memory.allocator.wrap(slice, () -> memory.callbacks.release(onRelease));
      block.account = account;
      return new BlockBuffer(block);
    } catch (RuntimeException | Error e) {
      memory.credit(footprint, account);
      throw e;
    }
  }

  @Override
  public Reservation tryReserve(long bytes) {
    Memory.requireSize(bytes);
    Account account = account();
    long shortfall = tryCharge(bytes, account);
    return new LedgerReservation(memory, account, shortfall == 0 ? bytes : 0, shortfall, 0);
  }

  @Override
  public Reservation reserve(long bytes, Duration timeout) throws InterruptedException {
    Memory.requireSize(bytes);
    Account account = account();
    memory.charger.charge(Tier.USER, bytes, account, false, nanos(timeout), check);
    return new LedgerReservation(memory, account, bytes, 0, 0);
  }

  @Override
  public Reservation overbook(long bytes) {
    Memory.requireSize(bytes);
    Account account = account();
    long over;
    synchronized (ledger) {
      requireOpen();
      over = bytes == 0 ? 0 : excessOverRoom(bytes);
      if (over > ledger.limit) {
        throw new MemoryException(
            "cannot overbook by "
                + Ledger.format(over)
                + ", which is more than the budget itself: "
                + ledger.describeUsage(Tier.USER));
      }
      ledger.addCredit(bytes, account);
      if (over > 0) {
        recordTry(0);
      }
    }
    Reservation reservation = new LedgerReservation(memory, account, bytes, 0, over);
    if (over > 0) {
      memory.meters.overbooked.record(Math.min(over, bytes));
      memory.spiller.spillUnlessStalled();
    }
    return reservation;
  }

  @Override
  public void headroom(long bytes, Duration timeout) throws InterruptedException {
    Memory.requireSize(bytes);
    memory.charger.charge(Tier.USER, bytes, account(), true, nanos(timeout), check);
  }

  @Override
  public Registration register(Spillable spillable, int priority) {
    Objects.requireNonNull(spillable, "spillable");
    LongSupplier clock = memory.platform.nanoClock();
    return memory.addSource(
        (wanted, trigger) -> {
          long start = clock.getAsLong();
          long freed = memory.callbacks.spill(spillable, wanted);
          memory.meters.userSpilled(trigger, freed, clock.getAsLong() - start);
          return freed;
        },
        priority);
  }

  @Override
  public MemoryUsage usage() {
    return owner == null ? memory.usage() : owner.account().usage();
  }

  @Override
  public void close() {
    if (ownsMemory) {
      memory.close();
    }
  }

  private @Nullable Account account() {
    return owner == null ? null : owner.currentAccount();
  }

  /** Charges credit and returns 0, or returns the shortfall. */
  private long tryCharge(long bytes, @Nullable Account account) {
    long shortfall;
    synchronized (ledger) {
      requireOpen();
      if (memory.admission.admits(Tier.USER, bytes, account)) {
        memory.admission.grant(Tier.USER, bytes, account);
        return 0;
      }
      shortfall = account == null ? 0 : account.excess(bytes);
      if (bytes > ledger.ceiling(Tier.USER) || (account != null && bytes > account.limit())) {
        return Math.max(shortfall, excessOverRoom(bytes));
      }
      if (shortfall == 0) {
        shortfall = Math.max(1, excessOverRoom(bytes + memory.admission.queuedBytes(Tier.USER)));
        recordTry(bytes);
      }
    }
    if (account != null) {
      account.spillToFit(bytes);
    }
    memory.spiller.spillUnlessStalled();
    return shortfall;
  }

  /** How far {@code bytes} exceed the room, without wrapping. */
  private long excessOverRoom(long bytes) {
    long room = ledger.room(Tier.USER);
    return room >= 0 ? Math.max(0, bytes - room) : Math.min(bytes, Long.MAX_VALUE + room) - room;
  }

  private void recordTry(long bytes) {
    memory.admission.userTryBytes = Math.max(memory.admission.userTryBytes, bytes);
  }

  private void requireOpen() {
    if (ledger.closed) {
      throw BlockingCharger.closed();
    }
  }

  private static long nanos(Duration timeout) {
    if (timeout.isNegative()) {
      throw new IllegalArgumentException("a timeout cannot be negative: " + timeout);
    }
    return TimeUnit.NANOSECONDS.convert(timeout);
  }
}
