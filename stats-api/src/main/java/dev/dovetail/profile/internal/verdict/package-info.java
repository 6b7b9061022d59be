/**
 * Attributes a window's waiting to ranks and causes. It keeps no state and runs on the caller's
 * thread.
 */
@NullMarked
package dev.dovetail.profile.internal.verdict;

import org.jspecify.annotations.NullMarked;
