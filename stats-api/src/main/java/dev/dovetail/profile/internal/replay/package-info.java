/**
 * Replays a run's dependency graph, unchanged and with causes mended. {@link
 * dev.dovetail.profile.internal.replay.Graph} and {@link
 * dev.dovetail.profile.internal.replay.RepairPlan} know no ranks' traces, and serve any source of
 * steps. Runs on the caller's thread.
 */
@NullMarked
package dev.dovetail.profile.internal.replay;

import org.jspecify.annotations.NullMarked;
