/**
 * Schedules a query's tasks on its executors' slots again, unchanged or with a cause removed. Times
 * are milliseconds. Each instance belongs to one thread.
 */
@NullMarked
package dev.dovetail.sparklog.internal.replay;

import org.jspecify.annotations.NullMarked;
