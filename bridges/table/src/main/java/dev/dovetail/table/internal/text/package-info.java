/**
 * Delimited text as people save it: working out a file's encoding, delimiter and header, cutting it
 * between rows, and reading rows as bytes. Readers belong to the thread that runs a rank's shuffle.
 */
@NullMarked
package dev.dovetail.table.internal.text;

import org.jspecify.annotations.NullMarked;
