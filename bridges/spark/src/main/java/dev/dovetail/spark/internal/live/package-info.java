/**
 * Explains an application's own queries from its driver. A listener thread of Spark's follows the
 * events, one thread judges the queries that have ended, and the endpoint's threads read both.
 */
@NullMarked
package dev.dovetail.spark.internal.live;

import org.jspecify.annotations.NullMarked;
