/** {@code dovetail monitor}, on the main thread. */
@NullMarked
package dev.dovetail.cli.internal.monitor;

import org.jspecify.annotations.NullMarked;
