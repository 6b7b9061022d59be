/**
 * What the JVM and the operating system say about pauses and cores. A thread of its own watches.
 */
@NullMarked
package dev.dovetail.engine.internal.telemetry.host;

import org.jspecify.annotations.NullMarked;
