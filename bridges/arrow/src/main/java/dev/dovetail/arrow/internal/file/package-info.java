/**
 * Arrow IPC files and streams for the {@code shuffle} command: {@link
 * dev.dovetail.arrow.internal.file.ArrowFiles}. One thread runs a rank's whole shuffle.
 *
 * <p>Messages are read into raw columns rather than Arrow's vectors. So the memory comes from the
 * engine's budget, a rank can skip the batches of others, and types that Arrow Java has no vector
 * for pass through unchanged.
 */
@NullMarked
package dev.dovetail.arrow.internal.file;

import org.jspecify.annotations.NullMarked;
