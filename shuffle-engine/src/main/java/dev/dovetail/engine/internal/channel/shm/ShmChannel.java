package dev.dovetail.engine.internal.channel.shm;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.PolledChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A ring in each direction. The connection wakes a sleeping peer, and shows when it is gone. */
final class ShmChannel implements PolledChannel {
  private final Channel connection;
  private final Ring in;
  private final Ring out;
  private final ByteBuffer[] wakeUps = {ByteBuffer.allocateDirect(256)};
  private boolean ended;
  private @Nullable IOException failure;
  private boolean closed;

  ShmChannel(Channel connection, Ring in, Ring out) {
    this.connection = connection;
    this.in = in;
    this.out = out;
  }

  @Override
  public long read(ByteBuffer[] into, int count) throws IOException {
    long read = transfer(in, into, 0, count);
    if (read == 0 && failure != null) {
      throw failure;
    }
    return read == 0 && ended ? -1 : read;
  }

  @Override
  public long write(ByteBuffer[] from, int first, int count) throws IOException {
    return transfer(out, from, first, count);
  }

  private long transfer(Ring ring, ByteBuffer[] buffers, int first, int count) throws IOException {
    if (closed) {
      throw new IOException("the channel is closed");
    }
    long moved = 0;
    for (int i = first; i < first + count; i++) {
      moved += ring.transfer(buffers[i]);
      if (buffers[i].hasRemaining()) {
        break;
      }
    }
    if (moved > 0 && ring.mustWakeOther()) {
      wakePeer();
    }
    return moved;
  }

  private void wakePeer() {
    try {
      wakeUps[0].clear().limit(1);
      connection.write(wakeUps, 0, 1);
      connection.flush();
    } catch (IOException e) {
      // One end has shut the connection, which wakes the other; reading it tells why.
    }
  }

  @Override
  public void onConnectionReady() {
    try {
      do {
        wakeUps[0].clear();
        ended |= connection.read(wakeUps, 1) < 0;
      } while (connection.hasBufferedInput());
    } catch (IOException e) {
      ended = true;
      failure = e;
    }
  }

  @Override
  public boolean hasBufferedInput() {
    return !closed && (ended || in.isReady());
  }

  @Override
  public boolean isWritable() {
    return !closed && out.isReady();
  }

  @Override
  public boolean beginSleep(boolean wantsWrite) {
    if (!closed) {
      in.setSleeping(true);
      out.setSleeping(wantsWrite);
    }
    return !hasBufferedInput() && !(wantsWrite && isWritable());
  }

  @Override
  public void endSleep() {
    if (!closed) {
      in.setSleeping(false);
      out.setSleeping(false);
    }
  }

  @Override
  public boolean flush() {
    return true;
  }

  @Override
  public void shutdownOutput() throws IOException {
    connection.shutdownOutput();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      connection.close();
      in.unmap();
      out.unmap();
    }
  }

  @Override
  public String transport() {
    return SHARED_MEMORY;
  }
}
