package dev.dovetail.profile.internal.trace;

/**
 * One call of an operator.
 *
 * @param parent the position of an earlier call, or -1 for the query itself
 * @param operator the position of its node
 * @param start an instant on the rank's own clock
 */
public record SpanData(
    int parent,
    int operator,
    long start,
    long nanos,
    long waitingNanos,
    long rows,
    long bytes,
    boolean failed) {}
