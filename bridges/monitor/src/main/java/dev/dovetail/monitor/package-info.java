/**
 * The monitor: takes ranks' updates on request threads, and analyses their reports on a thread of
 * its own.
 */
@NullMarked
package dev.dovetail.monitor;

import org.jspecify.annotations.NullMarked;
