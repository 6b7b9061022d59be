/** The heaviest keys of a shuffle: how a bridge counts them, and what a profile keeps of them. */
@NullMarked
package dev.dovetail.profile.internal.keys;

import org.jspecify.annotations.NullMarked;
