/**
 * What every source of rows shares: the output's format of a row, key columns and their hash. Each
 * object belongs to the one thread that runs a rank's shuffle.
 */
@NullMarked
package dev.dovetail.table.internal.row;

import org.jspecify.annotations.NullMarked;
