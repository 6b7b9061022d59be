/**
 * The byte streams between ranks, whatever carries them. Runs in the progress loop unless a type
 * says otherwise.
 */
@NullMarked
package dev.dovetail.engine.internal.channel;

import org.jspecify.annotations.NullMarked;
