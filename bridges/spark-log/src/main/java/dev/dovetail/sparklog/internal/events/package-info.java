/**
 * Follows Spark's listener events, from a log or a live driver, and hands on each query as it ends.
 * One thread at a time may use an instance.
 */
@NullMarked
package dev.dovetail.sparklog.internal.events;

import org.jspecify.annotations.NullMarked;
