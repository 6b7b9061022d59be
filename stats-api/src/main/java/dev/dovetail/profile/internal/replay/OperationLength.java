package dev.dovetail.profile.internal.replay;

import java.util.function.ToDoubleFunction;

/** The time from an operation's first call to the step after its last, summed over the sections. */
final class OperationLength implements ToDoubleFunction<long[]> {
  private final Alignment run;
  private final int operation;

  OperationLength(Alignment run, int operation) {
    this.run = run;
    this.operation = operation;
  }

  @Override
  public double applyAsDouble(long[] times) {
    double sum = 0;
    for (Section section : run.sections) {
      long first = Long.MAX_VALUE;
      long last = 0;
      for (RankTrace rank : run.ranks) {
        for (int step = section.firstStep[rank.rank]; step < section.stepsEnd[rank.rank]; step++) {
          int previous = rank.previous[step];
          if (belongs(rank, step) || belongs(rank, previous)) {
            first =
                Math.min(
                    first,
                    times[
                        previous < 0
                            ? section.startNode(rank.rank)
                            : rank.firstStepNode + previous]);
            last = Math.max(last, times[rank.firstStepNode + step]);
          }
        }
      }
      sum += section.weight * (double) Math.max(0, last - first);
    }
    return sum;
  }

  private boolean belongs(RankTrace rank, int step) {
    Call call = run.completeCall(rank, step);
    return call != null && call.operation == operation;
  }
}
