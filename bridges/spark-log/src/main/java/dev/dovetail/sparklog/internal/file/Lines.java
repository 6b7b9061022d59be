package dev.dovetail.sparklog.internal.file;

import java.io.IOException;
import java.io.InputStream;
import org.xerial.snappy.SnappyError;

/**
 * Reads as one line of a stream at a time, so that no line has to fit in memory. A stream that
 * fails ends there.
 */
final class Lines extends InputStream {
  /** No more than a block of Spark's codecs, which drop what they have read when they fail. */
  private static final int BUFFER_BYTES = 32 * 1024;

  private final InputStream in;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int position;
  private int limit;

  /** Where the line or the buffer's content ends. */
  private int stop;

  private long number;
  private boolean exhausted;
  private boolean failed;

  Lines(InputStream in) {
    this.in = in;
  }

  /** Leaves the rest of the line, and returns whether there is another. */
  boolean next() {
    if (number > 0) {
      do {
        position = stop;
      } while (stop == limit && fill());
      position = Math.min(limit, position + 1);
      findStop();
    }
    if (position == limit && !fill()) {
      return false;
    }
    number++;
    return true;
  }

  /** Returns the number of the line, from 1. */
  long number() {
    return number;
  }

  /** Returns whether the stream could not be read to its end. */
  boolean failed() {
    return failed;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] to, int offset, int length) {
    if ((position == limit && !fill()) || position == stop) {
      return -1;
    }
    int count = Math.min(length, stop - position);
    System.arraycopy(buffer, position, to, offset, count);
    position += count;
    return count;
  }

  private boolean fill() {
    position = 0;
    try {
      limit = exhausted ? 0 : Math.max(0, in.read(buffer));
    } catch (IOException | RuntimeException | SnappyError e) {
      failed = true;
      limit = 0;
    }
    exhausted = limit == 0;
    findStop();
    return !exhausted;
  }

  private void findStop() {
    int at = position;
    while (at < limit && buffer[at] != '\n') {
      at++;
    }
    stop = at;
  }
}
