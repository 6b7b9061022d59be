package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.Reservation;
import org.jspecify.annotations.Nullable;

/** A user's reservation: credit that counts as outstanding. */
final class LedgerReservation implements Reservation {
  private final Memory memory;
  private final Ledger ledger;
  private final @Nullable Account account;
  private final long shortfall;
  private final long overbooked;
  private long left;
  private boolean closed;

  /** Takes over {@code bytes} of credit. */
  LedgerReservation(
      Memory memory, @Nullable Account account, long bytes, long shortfall, long overbooked) {
    this.account = account;
    this.memory = memory;
    this.ledger = memory.ledger;
    this.shortfall = shortfall;
    this.overbooked = overbooked;
    synchronized (ledger) {
      fromCredit(bytes);
    }
  }

  @Override
  public long size() {
    synchronized (ledger) {
      return left;
    }
  }

  @Override
  public long shortfall() {
    return shortfall;
  }

  @Override
  public long overbooked() {
    return overbooked;
  }

  @Override
  public Buffer allocate(int size) {
    long footprint = Memory.footprint(size);
    toCredit(footprint, "allocate");
    try {
      Block block = memory.take(size, 0);
      block.account = account;
      return new BlockBuffer(block);
    } catch (RuntimeException | Error e) {
      long unwanted;
      synchronized (ledger) {
        unwanted = closed ? footprint : 0;
        fromCredit(footprint - unwanted);
      }
      memory.credit(unwanted, account);
      throw e;
    }
  }

  @Override
  public void release(long bytes) {
    Memory.requireSize(bytes);
    toCredit(bytes, "release");
    memory.credit(bytes, account);
  }

  @Override
  public void close() {
    long rest;
    synchronized (ledger) {
      if (closed) {
        return;
      }
      rest = left;
      toCredit(rest, "release");
      closed = true;
    }
    memory.credit(rest, account);
  }

  private void fromCredit(long bytes) {
    ledger.removeCredit(bytes);
    ledger.reserved += bytes;
    left += bytes;
    if (account != null) {
      account.addReserved(bytes);
    }
  }

  private void toCredit(long bytes, String verb) {
    synchronized (ledger) {
      if (closed) {
        throw new IllegalStateException("the reservation is closed");
      }
      if (bytes > left) {
        throw new IllegalArgumentException(
            "cannot " + verb + " " + bytes + " bytes of a reservation that has " + left + " left");
      }
      left -= bytes;
      ledger.reserved -= bytes;
      ledger.credit += bytes;
      if (account != null) {
        account.addReserved(-bytes);
      }
    }
  }
}
