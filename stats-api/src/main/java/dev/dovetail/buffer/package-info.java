/**
 * Pooled off-heap buffers under a budget. Callers' threads allocate and release; spilling and
 * release callbacks run on one spill thread, which starts when it is first needed.
 *
 * <p>These types are in dovetail-stats-api because a rank's report holds a {@link
 * dev.dovetail.buffer.MemoryUsage} while a resource records into a {@link
 * dev.dovetail.stats.Statistics}, and modules can neither share a package nor form a cycle. The
 * implementation is in dovetail-buffer-resource; without it, the static methods of {@link
 * dev.dovetail.buffer.BufferResource} throw {@link java.lang.IllegalStateException}.
 */
@NullMarked
package dev.dovetail.buffer;

import org.jspecify.annotations.NullMarked;
