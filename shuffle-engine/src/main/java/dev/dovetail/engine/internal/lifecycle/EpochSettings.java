package dev.dovetail.engine.internal.lifecycle;

import dev.dovetail.engine.internal.channel.credit.Budget;

/**
 * What the protocol goes by from a start or reset until the next.
 *
 * @param timeoutNanos how long an operation may make no progress
 * @param queueBytes how much may be queued for one peer before inserts wait
 * @param timeCallbacks whether to report the time that consumers' callbacks take
 */
public record EpochSettings(
    Budget budget,
    long timeoutNanos,
    long peerTimeoutNanos,
    long startTimeoutNanos,
    boolean checksums,
    boolean timeCallbacks,
    long queueBytes) {}
