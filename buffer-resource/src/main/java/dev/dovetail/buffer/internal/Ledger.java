package dev.dovetail.buffer.internal;

import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.Quantities;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one budget. Its monitor is the one lock of a {@link Memory}: it guards these
 * fields, the {@link Pool}, the {@link Admission} and the state of the {@link Spiller}.
 */
final class Ledger {
  long limit;
  long floor;
  boolean closed;

  /** Charges of live blocks. */
  long used;

  /** Charged but not yet a block: the transport's credit, and allocations under way. */
  long credit;

  /** Users' reservations. */
  long reserved;

  long peak;
  long buffers;
  long maxBuffers = JvmLimits.maxBuffers();

  /** Rises whenever something is given back: how a spill pass detects progress. */
  long releases;

  /** What the records now on disk would be charged in memory. */
  private long spilledCharge;

  private long peakWithSpilled;

  long charged() {
    return used + credit + reserved;
  }

  long ceiling(Tier tier) {
    return limit - tier.floorsLeftFree * floor;
  }

  /** Negative when later tiers, or overbooking, have gone past this tier's ceiling. */
  long room(Tier tier) {
    return ceiling(tier) - charged();
  }

  void addCredit(long bytes, @Nullable Account account) {
    if (account != null) {
      account.add(bytes);
    }
    credit += bytes;
    long charged = charged();
    peak = Math.max(peak, charged);
    peakWithSpilled = Math.max(peakWithSpilled, charged + spilledCharge);
  }

  /** Gives credit back, as opposed to spending it. */
  void returnCredit(long bytes, @Nullable Account account) {
    removeCredit(bytes);
    if (account != null) {
      account.add(-bytes);
    }
  }

  void removeCredit(long bytes) {
    if (bytes < 0 || bytes > credit) {
      throw new IllegalStateException(
          "cannot spend " + bytes + " bytes of credit: " + credit + " are charged");
    }
    credit -= bytes;
  }

  /**
   * Notes that bytes went to disk, or left it if negative.
   *
   * @return the budget that would have held everything since the previous call
   */
  long addSpilledCharge(long bytes) {
    long high = spilledCharge == 0 ? charged() : peakWithSpilled;
    spilledCharge += bytes;
    peakWithSpilled = 0;
    return Math.max(high, charged() + spilledCharge - Math.max(bytes, 0))
        + Tier.USER.floorsLeftFree * floor;
  }

  String describeUsage(Tier tier) {
    long kept = limit - ceiling(tier);
    return "of the %s budget, %s open buffers hold %s, reservations %s and transport credit %s"
            .formatted(format(limit), buffers, format(used), format(reserved), format(credit))
        + (kept == 0 ? "" : ", and " + format(kept) + " is kept for moving chunks");
  }

  static String format(long bytes) {
    return Quantities.of(Unit.BYTES, bytes);
  }
}
