package dev.dovetail.profile.internal.trace;

import java.util.Arrays;
import java.util.List;

/** The sums over all calls of one name and kind in one window, in fixed space. Not thread-safe. */
public final class OperationAggregate {
  /** Bucket b counts chunks of more than 2^(b-1) and at most 2^b bytes; bucket 0 has 0 and 1. */
  public static final int SIZE_BUCKETS = 32;

  /** How many of the largest partitions are kept. */
  public static final int LARGEST = 8;

  private final String name;
  private final String kind;
  private final String callSite;
  private final CallTotals totals;
  private final long[] sizes;
  private final long[] largestIds;
  private final long[] largestBytes;
  private int smallest;
  private long longestNanos;
  private volatile KeyRows keys = KeyRows.NONE;

  /** The kind is a label, such as {@code shuffle}. */
  public OperationAggregate(String name, String kind, String callSite, int ranks) {
    this(
        name,
        kind,
        callSite,
        new CallTotals(ranks),
        new long[SIZE_BUCKETS],
        new long[LARGEST],
        new long[LARGEST],
        0);
  }

  /** Takes over the totals and the arrays. */
  public OperationAggregate(
      String name,
      String kind,
      String callSite,
      CallTotals totals,
      long[] sizes,
      long[] largestIds,
      long[] largestBytes,
      long longestNanos) {
    this.name = name;
    this.kind = kind;
    this.callSite = callSite;
    this.totals = totals;
    this.sizes = sizes;
    this.largestIds = largestIds;
    this.largestBytes = largestBytes;
    this.longestNanos = longestNanos;
  }

  public String name() {
    return name;
  }

  public String kind() {
    return kind;
  }

  public String callSite() {
    return callSite;
  }

  public CallTotals totals() {
    return totals;
  }

  /** Returns a copy of the chunk count of each size bucket. */
  public long[] sizes() {
    return sizes.clone();
  }

  public long longestNanos() {
    return longestNanos;
  }

  /** Returns a copy of the largest partitions' numbers, in no order. */
  public long[] largestIds() {
    return largestIds.clone();
  }

  /** Returns the most that each of {@link #largestIds} held in one call; 0 marks a free slot. */
  public long[] largestBytes() {
    return largestBytes.clone();
  }

  /** Returns the heaviest keys that this rank inserted, if its program asked to name them. */
  public KeyRows keys() {
    return keys;
  }

  public void addKeys(KeyRows more) {
    keys = KeyRows.sum(List.of(keys, more));
  }

  public void chunk(int bytes) {
    sizes[bytes <= 1 ? 0 : Integer.SIZE - Integer.numberOfLeadingZeros(bytes - 1)]++;
  }

  public void partition(int partition, long bytes) {
    if (bytes <= largestBytes[smallest]) {
      return;
    }
    int slot = smallest;
    for (int i = 0; i < LARGEST; i++) {
      if (largestIds[i] == partition && largestBytes[i] > 0) {
        slot = i;
        break;
      }
    }
    if (bytes > largestBytes[slot]) {
      largestIds[slot] = partition;
      largestBytes[slot] = bytes;
      for (int i = 0; i < LARGEST; i++) {
        smallest = largestBytes[i] < largestBytes[smallest] ? i : smallest;
      }
    }
  }

  public void add(CallTotals call) {
    totals.add(call);
    longestNanos = Math.max(longestNanos, call.get(CallTotals.Own.DURATION));
  }

  /** Adds another's calls, but not its partitions, whose numbers mean something else. */
  public void addAll(OperationAggregate other) {
    totals.add(other.totals);
    Arrays.setAll(sizes, bucket -> sizes[bucket] + other.sizes[bucket]);
    longestNanos = Math.max(longestNanos, other.longestNanos);
  }

  public OperationAggregate copy(int ranks) {
    CallTotals copied = new CallTotals(ranks);
    copied.add(totals);
    OperationAggregate copy =
        new OperationAggregate(
            name, kind, callSite, copied, sizes(), largestIds(), largestBytes(), longestNanos);
    copy.keys = keys;
    return copy;
  }
}
