/**
 * What a Spark query did, as immutable values that any thread may read. Times are milliseconds, and
 * instants are on the driver's clock.
 */
@NullMarked
package dev.dovetail.sparklog.internal.model;

import org.jspecify.annotations.NullMarked;
