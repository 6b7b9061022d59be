/** Exports queries as OpenTelemetry traces, and statistics as its metrics. */
@NullMarked
package dev.dovetail.opentelemetry;

import org.jspecify.annotations.NullMarked;
