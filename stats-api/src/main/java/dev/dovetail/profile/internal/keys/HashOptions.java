package dev.dovetail.profile.internal.keys;

/**
 * How the {@code shuffle} command places a table's rows.
 *
 * @param nameKeys whether its report may show the heaviest keys
 */
public record HashOptions(int partitions, long seed, boolean nameKeys) {}
