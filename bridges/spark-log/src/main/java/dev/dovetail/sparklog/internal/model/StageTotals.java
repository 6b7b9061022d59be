package dev.dovetail.sparklog.internal.model;

/** The sums over every task-end event of one stage attempt. */
public record StageTotals(
    int id,
    int attempt,
    long tasks,
    long shuffleWriteBytes,
    long shuffleReadBytes,
    long spilledBytes) {

  public StageTotals plus(TaskMetrics task) {
    return new StageTotals(
        id,
        attempt,
        tasks + 1,
        shuffleWriteBytes + task.shuffleWriteBytes(),
        shuffleReadBytes + task.shuffleReadBytes(),
        spilledBytes + task.diskSpilledBytes());
  }
}
