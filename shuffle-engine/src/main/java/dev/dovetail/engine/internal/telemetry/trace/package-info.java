/**
 * Records the trace of calls that a replay needs. Users' threads and the progress loop write it.
 */
@NullMarked
package dev.dovetail.engine.internal.telemetry.trace;

import org.jspecify.annotations.NullMarked;
