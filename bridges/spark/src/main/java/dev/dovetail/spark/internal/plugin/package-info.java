/**
 * What outlives a job: the rendezvous on the driver, and the statistics on each executor. Spark's
 * RPC, task and metrics threads call it.
 */
@NullMarked
package dev.dovetail.spark.internal.plugin;

import org.jspecify.annotations.NullMarked;
