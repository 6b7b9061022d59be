/**
 * Listens to the protocol, and records into the statistics, the log and the profiler. Runs in the
 * progress loop unless a type says otherwise.
 */
@NullMarked
package dev.dovetail.engine.internal.telemetry;

import org.jspecify.annotations.NullMarked;
