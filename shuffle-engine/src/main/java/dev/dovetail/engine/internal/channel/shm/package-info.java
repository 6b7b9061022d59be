/**
 * Carries frames between ranks of one host through rings in shared memory. The starting thread maps
 * them, and the loop uses them.
 */
@NullMarked
package dev.dovetail.engine.internal.channel.shm;

import org.jspecify.annotations.NullMarked;
