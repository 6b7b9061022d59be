package dev.dovetail.engine.internal.telemetry.profiler;

import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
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

  OperationTrace trace() {
    return Objects.requireNonNull(trace, "the operation has ended");
  }
}
