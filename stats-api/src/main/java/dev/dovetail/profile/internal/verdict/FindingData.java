package dev.dovetail.profile.internal.verdict;

/**
 * One result of the verdict; the public {@code Finding} documents each component.
 *
 * @param peer the receiving end of a slow link, or -1
 */
public record FindingData(
    Cause kind, int rank, int peer, double seconds, String text, String evidence) {}
