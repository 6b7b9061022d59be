package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.engine.internal.telemetry.profiler.Profiler;
import java.util.function.LongSupplier;

/** Where all of one rank's operations and queries are recorded. */
record Recorders(
    int rank,
    int ranks,
    LongSupplier clock,
    OperationMeters operations,
    TrafficMeters traffic,
    Profiler profiler,
    Listeners listeners) {}
