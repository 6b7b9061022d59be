/**
 * Replays a run's dependency graph, unchanged and with causes mended. {@link
 * dev.dovetail.profile.internal.replay.RepairOrder} uses no trace, and so serves any kind of
 * replay. Runs on the caller's thread.
 */
@NullMarked
package dev.dovetail.profile.internal.replay;

import org.jspecify.annotations.NullMarked;
