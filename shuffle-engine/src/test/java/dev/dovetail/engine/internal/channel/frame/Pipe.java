package dev.dovetail.engine.internal.channel.frame;

import dev.dovetail.engine.internal.channel.Channel;
import java.nio.ByteBuffer;
import java.util.function.IntSupplier;

/** A channel that reads back what was written to it, in pieces of a bounded size. */
public final class Pipe implements Channel {
  final ByteBuffer bytes;
  private final IntSupplier pieceBytes;
  private int readAt;
  private boolean shut;

  public Pipe(IntSupplier pieceBytes, int capacity) {
    this.bytes = ByteBuffer.allocate(capacity);
    this.pieceBytes = pieceBytes;
  }

  @Override
  public long read(ByteBuffer[] into, int count) {
    if (shut && readAt == bytes.position()) {
      return -1;
    }
    int from = readAt;
    int end = from + Math.min(pieceBytes.getAsInt(), bytes.position() - from);
    for (int i = 0; i < count; i++) {
      int piece = Math.min(end - readAt, into[i].remaining());
      into[i].put(bytes.array(), readAt, piece);
      readAt += piece;
    }
    return (long) readAt - from;
  }

  @Override
  public long write(ByteBuffer[] from, int first, int count) {
    int allowed = pieceBytes.getAsInt();
    int moved = 0;
    for (int i = first; i < first + count; i++) {
      int piece = Math.min(allowed - moved, from[i].remaining());
      bytes.put(from[i].slice(from[i].position(), piece));
      from[i].position(from[i].position() + piece);
      moved += piece;
    }
    return moved;
  }

  @Override
  public boolean hasBufferedInput() {
    return readAt < bytes.position();
  }

  @Override
  public boolean flush() {
    return true;
  }

  @Override
  public void shutdownOutput() {
    shut = true;
  }

  @Override
  public void close() {
    shut = true;
  }
}
