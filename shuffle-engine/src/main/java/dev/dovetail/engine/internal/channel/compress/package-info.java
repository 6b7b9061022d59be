/**
 * Compression over another channel. The progress loop runs all of it but the codecs, which run on
 * the compression threads.
 */
@NullMarked
package dev.dovetail.engine.internal.channel.compress;

import org.jspecify.annotations.NullMarked;
