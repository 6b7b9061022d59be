/**
 * The HTTP server and the metric families that the endpoint and the monitor share. Any thread may
 * use it.
 */
@NullMarked
package dev.dovetail.prometheus.internal;

import org.jspecify.annotations.NullMarked;
