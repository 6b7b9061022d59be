/** The typed events that the protocol reports. It reads nothing back from their listener. */
@NullMarked
package dev.dovetail.engine.internal.event;

import org.jspecify.annotations.NullMarked;
