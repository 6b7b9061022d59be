package dev.dovetail.sparklog.internal.model;

/**
 * What one task measured, as Spark reports it.
 *
 * @param readRecords from shuffles; the two figures before it are their bytes
 * @param outputRecords written to a shuffle or to a table
 */
public record TaskMetrics(
    long runMillis,
    long cpuMillis,
    long gcMillis,
    long fetchWaitMillis,
    long shuffleWriteMillis,
    long inputBytes,
    long inputRecords,
    long localBytes,
    long remoteBytes,
    long readRecords,
    long shuffleWriteBytes,
    long outputRecords,
    long memorySpilledBytes,
    long diskSpilledBytes) {

  /** For a task that still runs, or whose executor was lost. */
  public static final TaskMetrics NONE = new TaskMetrics(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  public long shuffleReadBytes() {
    return localBytes + remoteBytes;
  }

  /** Returns the records read from tables and shuffles. */
  public long records() {
    return inputRecords + readRecords;
  }

  /** Returns the bytes read from tables and shuffles. */
  public long bytes() {
    return inputBytes + shuffleReadBytes();
  }
}
