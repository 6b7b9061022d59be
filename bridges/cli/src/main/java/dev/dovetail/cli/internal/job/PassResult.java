package dev.dovetail.cli.internal.job;

/**
 * What one rank did in one pass of a job.
 *
 * @param seconds the time of the work itself, without start-up and warm-up
 */
public record PassResult(long rowsIn, long rowsOut, double seconds) {}
