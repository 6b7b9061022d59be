/**
 * The output folder, which is published only once it is whole, and the part files inside it. A
 * rank's part files belong to the thread that runs its shuffle.
 */
@NullMarked
package dev.dovetail.table.internal.output;

import org.jspecify.annotations.NullMarked;
