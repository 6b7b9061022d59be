/**
 * A profile's data, from any engine. The thread that records a rank, which in Dovetail's engine is
 * the progress loop, owns the mutable classes; once they are in a record, nothing changes them and
 * any thread may read them.
 */
@NullMarked
package dev.dovetail.profile.internal.trace;

import org.jspecify.annotations.NullMarked;
