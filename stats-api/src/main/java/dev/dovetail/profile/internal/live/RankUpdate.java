package dev.dovetail.profile.internal.live;

import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.trace.FailureData;
import dev.dovetail.profile.internal.trace.RankData;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message from a rank to its monitor. Each is complete in itself, so none need arrive.
 *
 * @param run tells this start of the job's engines from others; 0 if the rank does not know it
 * @param sequence rises with each update of the rank
 * @param closed whether the engine has closed, or its process is exiting; if that has not closed
 *     it, the failure is the rank's own loss
 * @param activity such as {@code in shuffle "orders" for 2 s}
 * @param stacks empty unless the monitor has asked for them
 * @param lifetime the binary form of its lifetime statistics, as {@link LiveReports#limit} leaves
 *     them
 */
@SuppressWarnings("ArrayRecordComponent")
public record RankUpdate(
    String job,
    long run,
    int rank,
    int ranks,
    long sequence,
    boolean closed,
    Usage usage,
    long statisticsId,
    long peerTimeoutNanos,
    @Nullable FailureData failure,
    @Nullable Wait waiting,
    String activity,
    List<QueryState> queries,
    List<ThreadStack> stacks,
    byte[] lifetime,
    @Nullable Report report) {
  /** How often a rank sends one. */
  public static final Duration INTERVAL = Duration.ofSeconds(1);

  /** The flags of the monitor's answer, which ask for an update with more in it at once. */
  public static final int SEND_REPORT = 1;

  public static final int SEND_STACKS = 2;

  /**
   * Where the rank runs, and what its process uses.
   *
   * @param cores the CPU time a second since the update before; negative if unknown
   */
  public record Usage(
      String host,
      long process,
      double cores,
      long heapBytes,
      long heapLimitBytes,
      long memoryBytes,
      long memoryLimitBytes) {}

  /**
   * Work that has made no progress for so long, and the rank that it waits for: its own if it lacks
   * memory, or -1 if that is unknown.
   */
  public record Wait(String operation, int awaited, long nanos) {}

  /** A query that the rank keeps, with rank 0's number for it; that is 0 while it is unknown. */
  public record QueryState(
      int epoch, int number, String name, boolean running, boolean failed, long nanos) {}

  public record ThreadStack(String name, String state, List<String> frames) {}

  /**
   * A rank's report in binary form, with what tells whether it fits the others'.
   *
   * @param takenAt on rank 0's clock
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Report(byte[] bytes, long takenAt, int resets, double seconds) {
    /** Takes a report that was read at an instant on its rank's clock. */
    public static Report of(RankData data, long instant, boolean isLast) {
      return new Report(
          RankCodec.encode(LiveReports.limit(data, isLast)),
          instant + data.profile().clockOffsets()[0],
          data.resets(),
          data.seconds());
    }
  }
}
