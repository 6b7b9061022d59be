/**
 * The schema in terms of the public types, for Dovetail's other modules. Not for users. All of it
 * is immutable, so any thread may call it.
 */
@NullMarked
package dev.dovetail.stats.internal;

import org.jspecify.annotations.NullMarked;
