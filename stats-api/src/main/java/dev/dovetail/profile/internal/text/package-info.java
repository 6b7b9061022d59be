/**
 * Formats a profile's figures and tables as text. It keeps no state and runs on the caller's
 * thread.
 */
@NullMarked
package dev.dovetail.profile.internal.text;

import org.jspecify.annotations.NullMarked;
