package dev.dovetail.engine.internal.telemetry.profiler;

import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.engine.internal.telemetry.trace.StretchSample;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The profiler's handle of an operation that runs. It is reused once that has ended. */
public final class Flight {
  int index;
  long serial;
  long occurrence;
  @Nullable OperationTrace trace;
  String callSite = "";
  long idleSince;
  long windowNumber;
  @Nullable OperationAggregate aggregate;

  /** Where its query keeps its sums and its trace. */
  @Nullable OperationAggregate ofQuery;

  @Nullable StretchSample querySample;

  /** Returns which of the calls of its name it is, in its query or outside any; 0 if unknown. */
  public long occurrence() {
    return occurrence;
  }

  OperationTrace trace() {
    return Objects.requireNonNull(trace, "the operation has ended");
  }
}
