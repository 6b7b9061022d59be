/**
 * What every launcher needs: a new job's identity and private folder, a watchdog that outlives a
 * killed launcher, and an orderly shutdown on Ctrl-C. Used from the main thread.
 */
@NullMarked
package dev.dovetail.cli.internal.launch;

import org.jspecify.annotations.NullMarked;
