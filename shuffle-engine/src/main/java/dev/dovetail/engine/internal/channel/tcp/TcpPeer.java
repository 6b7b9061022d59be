package dev.dovetail.engine.internal.channel.tcp;

import java.nio.channels.SocketChannel;

/** A rank whose handshake has succeeded. */
record TcpPeer(SocketChannel channel, String host) {}
