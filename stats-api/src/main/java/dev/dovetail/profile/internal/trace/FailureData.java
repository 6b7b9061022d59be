package dev.dovetail.profile.internal.trace;

/**
 * Why a rank failed. Immutable.
 *
 * @param kind the ordinal of the public {@code Failure.Kind}
 * @param rank the rank that caused the failure, or -1 if that is unknown
 */
public record FailureData(int kind, int rank, String text) {}
