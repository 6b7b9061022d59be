/**
 * What lets one jar run on several versions of Spark and Scala. It keeps no state, and any thread
 * may call it.
 */
@NullMarked
package dev.dovetail.spark.internal.compat;

import org.jspecify.annotations.NullMarked;
