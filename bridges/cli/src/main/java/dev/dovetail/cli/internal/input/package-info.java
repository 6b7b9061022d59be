/**
 * Parses the user's input: sizes, durations and small text files, with errors for bad ones. Nothing
 * here keeps state, so any thread may call it.
 */
@NullMarked
package dev.dovetail.cli.internal.input;

import org.jspecify.annotations.NullMarked;
