/**
 * Compares the ranks' flight records to find where they diverged. It keeps no state and runs on the
 * caller's thread.
 */
@NullMarked
package dev.dovetail.profile.internal.flight;

import org.jspecify.annotations.NullMarked;
