package dev.dovetail.engine.internal.channel.tcp;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** Drives a handshake over a non-blocking socket. */
final class HandshakeSocket<H extends Handshake> {
  private final SocketChannel channel;
  private final SelectionKey key;
  private final H handshake;

  /** Owns the channel, also if this throws. {@code onReady} becomes its key's attachment. */
  HandshakeSocket(SocketChannel channel, Selector selector, H handshake, Ready onReady)
      throws IOException {
    this.channel = channel;
    this.handshake = handshake;
    try {
      channel.configureBlocking(false);
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      key = channel.register(selector, 0, onReady);
    } catch (IOException e) {
      closeQuietly(channel);
      throw e;
    }
  }

  /** What to do when the selector picks a key. An exception ends the start. */
  interface Ready {
    void run() throws IOException;
  }

  SocketChannel channel() {
    return channel;
  }

  H handshake() {
    return handshake;
  }

  /** Moves what bytes it can, and tells whether the handshake has ended, well or badly. */
  boolean advance() throws IOException {
    if (!channel.finishConnect()) {
      return waitFor(SelectionKey.OP_CONNECT);
    }
    while (true) {
      if (handshake.output().hasRemaining()) {
        channel.write(handshake.output());
        if (handshake.output().hasRemaining()) {
          return waitFor(SelectionKey.OP_WRITE);
        }
      }
      if (handshake.state() != Handshake.State.RUNNING) {
        key.cancel();
        return true;
      }
      if (channel.read(handshake.input()) < 0) {
        throw new EOFException("connection closed during the handshake");
      }
      if (handshake.input().hasRemaining()) {
        return waitFor(SelectionKey.OP_READ);
      }
      handshake.advance();
    }
  }

  private boolean waitFor(int operation) {
    key.interestOps(operation);
    return false;
  }

  void close() {
    closeQuietly(channel);
  }

  static void closeQuietly(Closeable resource) {
    try {
      resource.close();
    } catch (IOException e) {
      System.getLogger(HandshakeSocket.class.getName())
          .log(System.Logger.Level.DEBUG, "close failed", e);
    }
  }
}
