package dev.dovetail.engine.internal.channel;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One message each way, of the same length, before frames flow. It reads no byte beyond it. */
public final class Greeting {
  private final Channel channel;
  private final ByteBuffer[] own;
  private final ByteBuffer[] theirs;

  public Greeting(Channel channel, byte[] message) {
    this.channel = channel;
    this.own = new ByteBuffer[] {ByteBuffer.wrap(message)};
    this.theirs = new ByteBuffer[] {ByteBuffer.allocate(message.length)};
  }

  /** Does what it can without waiting, and returns whether both messages have passed. */
  public boolean advance() throws IOException {
    // Reading first finds a peer's reason for closing the connection.
    if (theirs[0].hasRemaining() && channel.read(theirs, 1) < 0) {
      throw new EOFException("it closed the connection");
    }
    if (own[0].hasRemaining()) {
      channel.write(own, 0, 1);
    }
    return channel.flush() && !own[0].hasRemaining() && !theirs[0].hasRemaining();
  }

  /** Returns the peer's message, once it has come. */
  public ByteBuffer received() {
    return theirs[0].duplicate().flip();
  }
}
