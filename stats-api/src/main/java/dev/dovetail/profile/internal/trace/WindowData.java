package dev.dovetail.profile.internal.trace;

import java.util.List;

/**
 * The aggregated operations of one window on one rank. Nothing changes them any more.
 *
 * @param number the statistics' window number
 * @param spanNanos from the first rank's start of the first operation to the end of the last
 */
public record WindowData(long number, long spanNanos, List<OperationAggregate> aggregates) {
  public WindowData {
    aggregates = List.copyOf(aggregates);
  }
}
