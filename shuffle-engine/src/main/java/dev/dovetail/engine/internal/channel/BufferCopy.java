package dev.dovetail.engine.internal.channel;

import java.nio.ByteBuffer;

/** Copies between buffers, as a channel that buffers must. */
public final class BufferCopy {
  private BufferCopy() {}

  /** Moves as many bytes as fit, up to a most, and returns how many. */
  public static int move(ByteBuffer from, ByteBuffer to, long most) {
    int bytes = (int) Math.min(most, Math.min(from.remaining(), to.remaining()));
    to.put(to.position(), from, from.position(), bytes).position(to.position() + bytes);
    from.position(from.position() + bytes);
    return bytes;
  }

  /** The same, filling the first {@code count} buffers in order. */
  public static int move(ByteBuffer from, ByteBuffer[] to, int count, long most) {
    int moved = 0;
    for (int i = 0; i < count && from.hasRemaining(); i++) {
      moved += move(from, to[i], most - moved);
    }
    return moved;
  }
}
