/** Barriers, broadcasts, gathers and reductions, built on exchanges. Started on users' threads. */
@NullMarked
package dev.dovetail.engine.internal.collective;

import org.jspecify.annotations.NullMarked;
