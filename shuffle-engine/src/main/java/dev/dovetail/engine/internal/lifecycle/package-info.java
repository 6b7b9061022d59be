/**
 * A rank's state, and the protocols that change it: failure, reset and close. Runs in the progress
 * loop unless a type says otherwise.
 */
@NullMarked
package dev.dovetail.engine.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
