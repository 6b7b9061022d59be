/**
 * One authenticated TCP connection to every peer. Connecting runs on the thread that starts the
 * engine, and {@code TcpNetwork} then runs in the progress loop.
 */
@NullMarked
package dev.dovetail.engine.internal.channel.tcp;

import org.jspecify.annotations.NullMarked;
