package dev.dovetail.spark.internal.plugin;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * The rendezvous of one stage attempt's ranks, on the driver. Spark's own all-gather would do, but
 * its callers look for the answer only once a second, which every job would pay.
 *
 * <p>Messages hold only JDK types, because Spark's RPC layer need not see the application's jars.
 */
public final class DriverRendezvous {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record PendingGather(String[] entries, BitSet answered, long endNanos) {}

  private final Map<String, PendingGather> gathers = new HashMap<>();
  private final LongSupplier nanoClock;

  public DriverRendezvous(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /**
   * Returns the message with which a rank leaves its entry and asks for all. It may be repeated.
   */
  public static Object request(String job, int rank, int ranks, long timeoutNanos, String entry) {
    return new Object[] {job, rank, ranks, timeoutNanos, entry};
  }

  /**
   * Answers a request with every entry as {@code String[]}, or the missing ranks as {@code int[]}.
   */
  public synchronized Object receive(Object message) {
    Object[] request = (Object[]) message;
    String job = (String) request[0];
    int rank = (Integer) request[1];
    int ranks = (Integer) request[2];
    long now = nanoClock.getAsLong();
    // An attempt that failed before all ranks arrived leaves its entries behind.
    gathers.values().removeIf(gather -> now - gather.endNanos > 0);
    PendingGather gather =
        gathers.computeIfAbsent(
            job,
            unused -> new PendingGather(new String[ranks], new BitSet(), now + (Long) request[3]));
    gather.entries[rank] = (String) request[4];
    int[] missing = IntStream.range(0, ranks).filter(r -> gather.entries[r] == null).toArray();
    if (missing.length > 0) {
      return missing;
    }
    gather.answered.set(rank);
    if (gather.answered.cardinality() == ranks) {
      gathers.remove(job);
    }
    return gather.entries.clone();
  }
}
