/** The heaviest keys of a shuffle, as the bridges count and name them. */
@NullMarked
package dev.dovetail.profile.internal.keys;

import org.jspecify.annotations.NullMarked;
