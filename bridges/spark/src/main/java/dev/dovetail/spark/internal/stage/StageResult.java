package dev.dovetail.spark.internal.stage;

import dev.dovetail.profile.RunReport;

/** What a stage gave, with its ranks' reports and the number of the attempt, from 1. */
public record StageResult<T>(T value, RunReport report, int attempts) {
  public <U> StageResult<U> with(U other) {
    return new StageResult<>(other, report, attempts);
  }
}
