/**
 * The state machines of shuffles, collectives and messages, and the agreement on why one failed.
 * Runs in the progress loop unless a type says otherwise.
 */
@NullMarked
package dev.dovetail.engine.internal.exchange;

import org.jspecify.annotations.NullMarked;
