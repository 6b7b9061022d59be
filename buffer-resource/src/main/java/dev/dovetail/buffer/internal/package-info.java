/**
 * The ledger, pool and spill files behind a buffer resource, and the engine's way in to them. Not
 * public API.
 *
 * <p>Any thread charges and releases, under one short lock (the {@code Ledger}) that is never held
 * across I/O or a callback. Spill passes, compaction, file deletion and users' release callbacks
 * run on the platform's spill executor. Clock, disk, executor and waiting all come from the {@code
 * Platform}, so that one thread can simulate them.
 */
@NullMarked
package dev.dovetail.buffer.internal;

import org.jspecify.annotations.NullMarked;
