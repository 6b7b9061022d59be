/**
 * Turns operations' traces into a rank's report. The progress loop writes; any thread may take a
 * report.
 */
@NullMarked
package dev.dovetail.engine.internal.telemetry.profiler;

import org.jspecify.annotations.NullMarked;
