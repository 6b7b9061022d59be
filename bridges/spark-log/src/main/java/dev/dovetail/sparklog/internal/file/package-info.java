/** Finds, decompresses and reads the files of a Spark event log, on the calling thread. */
@NullMarked
package dev.dovetail.sparklog.internal.file;

import org.jspecify.annotations.NullMarked;
