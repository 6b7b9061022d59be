/**
 * Opens public reports for the page and the command, and so is the one internal package above
 * {@code dev.dovetail.profile}. It runs on the caller's thread.
 */
@NullMarked
package dev.dovetail.profile.internal.view;

import org.jspecify.annotations.NullMarked;
