/** Sends a rank's state to a monitor, from threads of its own. */
@NullMarked
package dev.dovetail.engine.internal.telemetry.monitor;

import org.jspecify.annotations.NullMarked;
