package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.CallRow;
import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.LinkFigures;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One rank's trace on the run's common clock, with what the analysis has found for each row. */
final class RankTrace {
  final int rank;
  final CallTrace trace;
  final Rows steps;
  final Rows calls;
  final Pauses pauses;

  /** The lowest rank in the same JVM, which stands for it in a finding about pauses. */
  int firstInProcess;

  int ranksOnHost;
  int coresOnHost;

  /** Whether its steps were long for lack of a core, and not for their work. */
  boolean starved;

  /** By step: the number of its call, or -1 unless that ended in the same section. */
  final int[] callOf;

  /** By step: the step that it follows, or -1 for the start of the section. */
  final int[] previous;

  /** The steps after which their threads do nothing more, if threads ran at once. */
  final BitSet lastOfThread = new BitSet();

  /** By call row: its first row of inputs. */
  final int[] firstInput;

  int firstStepNode;
  int firstCallNode;
  private final long offset;
  private final RankData report;

  /** Read from the report when a link first looks slow, since that takes a pass over its peers. */
  private @Nullable BitSet sharedMemoryPeers;

  RankTrace(int rank, RankData report, CallTrace trace, long offset) {
    this.report = report;
    this.rank = rank;
    this.trace = trace;
    this.offset = offset;
    this.steps = trace.steps();
    this.calls = trace.calls();
    this.pauses = new Pauses(trace.pauses(), offset);
    this.callOf = new int[steps.size()];
    Arrays.fill(callOf, -1);
    this.previous = new int[steps.size()];
    this.firstInput = new int[calls.size() + 1];
    for (int row = 0; row < calls.size(); row++) {
      firstInput[row + 1] = firstInput[row] + Math.max(0, calls.getInt(row, CallRow.INPUTS));
    }
  }

  long common(long instant) {
    return instant + offset;
  }

  long at(int step) {
    return common(steps.get(step, StepRow.AT));
  }

  int point(int step) {
    return steps.getInt(step, StepRow.POINT);
  }

  long thread(int step) {
    return steps.get(step, StepRow.THREAD);
  }

  long endedAt(int callRow) {
    return common(calls.get(callRow, CallRow.ENDED_AT));
  }

  boolean has(int callRow, int flag) {
    return (calls.get(callRow, CallRow.FLAGS) & flag) != 0;
  }

  boolean sharesMemoryWith(int peer) {
    if (sharedMemoryPeers == null) {
      sharedMemoryPeers = LinkFigures.sharedMemoryPeers(report);
    }
    return sharedMemoryPeers.get(peer);
  }
}
