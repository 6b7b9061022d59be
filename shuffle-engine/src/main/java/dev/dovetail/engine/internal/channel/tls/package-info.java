/**
 * Encrypts a channel with the JDK's TLS. The starting thread runs the handshake, and the loop does
 * the rest.
 */
@NullMarked
package dev.dovetail.engine.internal.channel.tls;

import org.jspecify.annotations.NullMarked;
