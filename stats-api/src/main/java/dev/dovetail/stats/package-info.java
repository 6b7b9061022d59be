/**
 * Exact statistics with a window and a lifetime view. Start at {@link
 * dev.dovetail.stats.Statistics}.
 *
 * <p>Recording runs on the caller's thread, and the thread that takes a snapshot does the work of
 * collecting it. Only a reader with a gauge timeout starts threads, to call users' suppliers.
 */
@NullMarked
package dev.dovetail.stats;

import org.jspecify.annotations.NullMarked;
