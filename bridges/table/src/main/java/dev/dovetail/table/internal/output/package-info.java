/**
 * The output folder, which is published only once it is whole, and the part files inside it. A
 * rank's part files belong to the thread of its pass.
 */
@NullMarked
package dev.dovetail.table.internal.output;

import org.jspecify.annotations.NullMarked;
