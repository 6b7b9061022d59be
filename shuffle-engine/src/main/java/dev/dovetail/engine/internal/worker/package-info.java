/**
 * One rank's duty cycle, which gives each part of the protocol its turn and its frames. Runs in the
 * progress loop unless a type says otherwise.
 */
@NullMarked
package dev.dovetail.engine.internal.worker;

import org.jspecify.annotations.NullMarked;
