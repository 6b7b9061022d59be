package dev.dovetail.engine.internal.event;

/**
 * Work of this rank that waits for a peer and makes no progress.
 *
 * @param title such as {@code shuffle "orders"}
 * @param awaited the peer, if possible one that is not waiting itself; or -1
 */
public record Stall(String title, int awaited, long stillNanos) {}
