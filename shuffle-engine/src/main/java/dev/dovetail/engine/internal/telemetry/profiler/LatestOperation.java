package dev.dovetail.engine.internal.telemetry.profiler;

import dev.dovetail.engine.internal.event.OperationKind;

/**
 * An operation that runs on this rank, or else the one that ended last.
 *
 * @param nanos the time since it ended, or since it began if it runs
 */
public record LatestOperation(OperationKind kind, String name, boolean ended, long nanos) {}
