/** Flow control: the memory that ranks reserve for each other. Runs in the progress loop. */
@NullMarked
package dev.dovetail.engine.internal.channel.credit;

import org.jspecify.annotations.NullMarked;
