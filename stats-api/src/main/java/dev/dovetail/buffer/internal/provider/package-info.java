/** Finds the buffers' implementation, which is in another jar. It runs on the caller's thread. */
@NullMarked
package dev.dovetail.buffer.internal.provider;

import org.jspecify.annotations.NullMarked;
