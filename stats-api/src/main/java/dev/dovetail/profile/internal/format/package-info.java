/**
 * The saved form of a rank's report, and the files that hold it. It keeps no state and runs on the
 * caller's thread.
 */
@NullMarked
package dev.dovetail.profile.internal.format;

import org.jspecify.annotations.NullMarked;
