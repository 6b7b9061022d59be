/**
 * The rules that give rows their partitions, and the samples and sketches of keys that they are
 * made from.
 */
@NullMarked
package dev.dovetail.arrow.internal.placement;

import org.jspecify.annotations.NullMarked;
