/**
 * The bytes between two ranks: frames, checksums and control messages. Runs in the progress loop.
 */
@NullMarked
package dev.dovetail.engine.internal.channel.frame;

import org.jspecify.annotations.NullMarked;
