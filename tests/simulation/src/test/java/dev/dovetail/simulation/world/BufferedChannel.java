package dev.dovetail.simulation.world;

import dev.dovetail.engine.internal.channel.Channel;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Buffers both directions over a socket, as a channel that encrypts does. */
final class BufferedChannel implements Channel {
  private final World world;
  private final Socket socket;
  private final ByteBuffer input;
  private final ByteBuffer output;

  BufferedChannel(World world, Socket socket) {
    this.world = world;
    this.socket = socket;
    this.input = ByteBuffer.allocate(4096 + world.upTo(1 << 17)).limit(0);
    this.output = ByteBuffer.allocate(4096 + world.upTo(1 << 17));
  }

  @Override
  public long read(ByteBuffer[] into, int count) throws IOException {
    if (!input.hasRemaining()) {
      try {
        if (socket.read(new ByteBuffer[] {input.clear()}, 1) < 0) {
          return -1;
        }
      } finally {
        input.flip();
      }
    }
    long moved = 0;
    for (int i = 0; i < count; i++) {
      moved += copy(input, into[i]);
    }
    socket.bufferedInput = input.remaining();
    if (input.hasRemaining()) {
      world.reach(Branch.INPUT_BUFFERED);
    }
    return moved;
  }

  @Override
  public boolean hasBufferedInput() {
    return input.hasRemaining();
  }

  @Override
  public long write(ByteBuffer[] from, int first, int count) {
    int moved = 0;
    for (int i = first; i < first + count; i++) {
      moved += copy(from[i], output);
    }
    socket.bufferedOutput = output.position();
    return moved;
  }

  @Override
  public boolean flush() throws IOException {
    if (output.position() > 0) {
      try {
        socket.write(new ByteBuffer[] {output.flip()}, 0, 1);
      } finally {
        socket.bufferedOutput = output.compact().position();
      }
    }
    if (output.position() > 0) {
      world.reach(Branch.OUTPUT_BUFFERED);
    }
    return output.position() == 0;
  }

  @Override
  public void shutdownOutput() {
    world.require(output.position() == 0, "an output is shut before it is flushed");
    socket.shutdownOutput();
  }

  @Override
  public void close() {
    socket.close();
  }

  private static int copy(ByteBuffer from, ByteBuffer to) {
    int bytes = Math.min(from.remaining(), to.remaining());
    to.put(from.slice(from.position(), bytes));
    from.position(from.position() + bytes);
    return bytes;
  }
}
