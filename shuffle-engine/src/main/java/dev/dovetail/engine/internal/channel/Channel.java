package dev.dovetail.engine.internal.channel;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A non-blocking, ordered byte stream to one peer. Reads and writes may be short, or move nothing.
 * A channel may buffer in both directions, as one that encrypts must.
 */
public interface Channel {
  String TCP = "tcp";

  /** Its bytes cross no wire, so payloads need no checksum. */
  String SHARED_MEMORY = "shm";

  /** Fills the first {@code count} buffers in order; returns the bytes read, or -1 at the end. */
  long read(ByteBuffer[] into, int count) throws IOException;

  /** Returns whether a read would give bytes that the {@link Network} will not report as ready. */
  boolean hasBufferedInput();

  /** Drains {@code count} buffers from {@code first} on, in order; returns the bytes taken. */
  long write(ByteBuffer[] from, int first, int count) throws IOException;

  /** Passes on what writes have buffered; if false, it is due again once the peer is writable. */
  boolean flush() throws IOException;

  /** After a complete flush: tells the peer that nothing more will come. */
  void shutdownOutput() throws IOException;

  void close();

  /** Returns its kind, for the statistics. */
  default String transport() {
    return TCP;
  }

  /**
   * Returns whether it tells the listener of its traffic itself, as its size is not the frames'.
   */
  default boolean reportsTraffic() {
    return false;
  }
}
