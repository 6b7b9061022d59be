package dev.dovetail.engine.internal.telemetry.trace;

import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.profile.Failure;
import org.jspecify.annotations.Nullable;

/**
 * What one rank saw of one operation. The progress loop writes it, and stops once it has ended;
 * other threads may read it earlier, but see stale values.
 *
 * <p>Instants are nanoseconds on this rank's monotonic clock. A peer's instants have been shifted
 * by the estimated offset between the two clocks. Figures by peer exist for this rank too.
 */
public final class OperationTrace {
  /** The value of an instant that has not come. */
  public static final long NEVER = Long.MIN_VALUE;

  /** Payload bytes that reached the peer's channel; for this rank, those that stayed local. */
  public static final int SENT_BYTES = 0;

  public static final int RECEIVED_BYTES = 1;

  /** When the peer's own code opened the operation. */
  public static final int BEGAN_AT = 2;

  /** When the peer's own code said that it had inserted everything. */
  public static final int FINISH_CALLED_AT = 3;

  /** When the peer's totals, and so its last chunk, arrived here. */
  public static final int FINISH_ARRIVED_AT = 4;

  /** Nanoseconds for which this operation's next chunk waited for the peer to grant memory. */
  public static final int CREDIT_WAIT = 5;

  /** Nanoseconds for which this operation's chunks waited on a full channel. */
  public static final int SOCKET_WAIT = 6;

  /** 1 if the operation expects nothing from the peer, which is then never waited for. */
  public static final int NOT_A_SOURCE = 7;

  /** 1 if the operation sends nothing to the peer. */
  public static final int NOT_A_DESTINATION = 8;

  private static final int FIELDS = 9;

  /** Whether a thread has consumed its chunks as they arrived. */
  public volatile boolean streamed;

  /** Whether it travelled along the tree, so that no one link's time is known. */
  public boolean relayed;

  /** The rank's disk work while it was open. */
  public long spillNanos;

  /** The name of its query, or empty; and rank 0's number for that, or 0 while it is unknown. */
  public String query = "";

  public int queryNumber;

  int partitions;
  int largestPartition;
  long largestBytes;

  private final String name;
  private final OperationKind kind;

  private final int epoch;
  private final long[] byPeer;
  private long endedAt = NEVER;
  private @Nullable Failure failure;

  /** Creates the trace of an operation that no rank has begun. */
  public OperationTrace(String name, OperationKind kind, int epoch, int ranks) {
    this.name = name;
    this.kind = kind;

    this.epoch = epoch;
    this.byPeer = new long[ranks * FIELDS];
    for (int peer = 0; peer < ranks; peer++) {
      set(peer, BEGAN_AT, NEVER);
      set(peer, FINISH_CALLED_AT, NEVER);
      set(peer, FINISH_ARRIVED_AT, NEVER);
    }
  }

  /** Returns the user's name for it. The n-th operation of a name matches the n-th on each peer. */
  public String name() {
    return name;
  }

  public OperationKind kind() {
    return kind;
  }

  /** Returns how many resets came before it. */
  public int epoch() {
    return epoch;
  }

  public long get(int peer, int field) {
    return byPeer[peer * FIELDS + field];
  }

  public void set(int peer, int field, long value) {
    byPeer[peer * FIELDS + field] = value;
  }

  public void add(int peer, int field, long amount) {
    byPeer[peer * FIELDS + field] += amount;
  }

  public void addPartition(int partition, long bytes) {
    partitions++;
    if (bytes > largestBytes) {
      largestBytes = bytes;
      largestPartition = partition;
    }
  }

  public long endedAt() {
    return endedAt;
  }

  /** Returns why it failed; null while it runs and after success. */
  public @Nullable Failure failure() {
    return failure;
  }

  public void end(long now, @Nullable Failure cause) {
    endedAt = now;
    failure = cause;
  }
}
