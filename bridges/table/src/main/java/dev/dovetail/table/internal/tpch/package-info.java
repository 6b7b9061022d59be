/**
 * Generated TPC-H tables. Each rank generates its own share, on the thread that runs its shuffle.
 */
@NullMarked
package dev.dovetail.table.internal.tpch;

import org.jspecify.annotations.NullMarked;
