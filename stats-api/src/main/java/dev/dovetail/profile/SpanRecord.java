package dev.dovetail.profile;

import java.time.Duration;
import java.time.Instant;

/**
 * One call of an operator on one rank. Immutable, so any thread may use it.
 *
 * @param id counts the rank's calls in the query; 0 is the query itself
 * @param parent the id of the span in which it began, or -1 for the query
 * @param kind as {@link OperatorProfile#kind}
 * @param start by the clock of that rank's host
 */
public record SpanRecord(
    int rank,
    int id,
    int parent,
    String kind,
    String name,
    Instant start,
    Duration duration,
    long rows,
    long bytes,
    boolean failed) {}
