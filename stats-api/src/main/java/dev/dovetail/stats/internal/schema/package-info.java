/**
 * The definitions that {@code dev.dovetail.stats} itself needs: built-in statistics, exported names
 * and units. It lies beneath that package, so it names none of its types. All of it is immutable,
 * so any thread may call it.
 */
@NullMarked
package dev.dovetail.stats.internal.schema;

import org.jspecify.annotations.NullMarked;
