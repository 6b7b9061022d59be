/**
 * One link to each peer, which moves chunks and control frames over a channel. Runs in the progress
 * loop, except that the spill thread writes and reloads queued chunks.
 */
@NullMarked
package dev.dovetail.engine.internal.channel.link;

import org.jspecify.annotations.NullMarked;
