/**
 * How a process learns its rank and gets one authenticated connection to every peer. It all runs on
 * the thread that starts the engine, and ends by handing the sockets over in a {@code TcpMesh}.
 */
@NullMarked
package dev.dovetail.engine.internal.channel.tcp;

import org.jspecify.annotations.NullMarked;
