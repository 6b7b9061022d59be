package dev.dovetail.sparklog.internal.model;

import java.util.List;

/**
 * What is known of an application as a whole.
 *
 * @param end the latest instant known
 * @param busyMillis in which some query or job was open
 * @param executors all that there have been
 */
public record Application(
    String name,
    String id,
    String sparkVersion,
    long start,
    long end,
    boolean finished,
    long busyMillis,
    int executors,
    List<StageTotals> stages) {}
