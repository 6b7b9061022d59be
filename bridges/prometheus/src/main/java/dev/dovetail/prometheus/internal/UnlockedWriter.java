package dev.dovetail.prometheus.internal;

import java.io.IOException;
import java.io.Writer;

/**
 * Buffers text for one thread. simpleclient writes labels by the character, and the JDK's buffer
 * locks for each.
 */
final class UnlockedWriter extends Writer {
  private static final int BUFFER_CHARS = 8192;

  private final Writer target;
  private final StringBuilder buffer = new StringBuilder(2 * BUFFER_CHARS);

  UnlockedWriter(Writer target) {
    this.target = target;
  }

  @Override
  public void write(int c) {
    buffer.append((char) c);
  }

  @Override
  public void write(String text, int offset, int length) throws IOException {
    buffer.append(length == text.length() ? text : text.substring(offset, offset + length));
    drain(BUFFER_CHARS);
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    buffer.append(text, offset, length);
    drain(BUFFER_CHARS);
  }

  @Override
  public void flush() throws IOException {
    drain(1);
    target.flush();
  }

  @Override
  public void close() throws IOException {
    try (target) {
      drain(1);
    }
  }

  private void drain(int leastChars) throws IOException {
    if (buffer.length() >= leastChars) {
      target.write(buffer.toString());
      buffer.setLength(0);
    }
  }
}
