package dev.dovetail.cli.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;

/**
 * Copies a process's output with a prefix on each line. Bytes pass unchanged and lines pass whole,
 * so that ranks do not garble each other; only a line above 1 MiB is broken.
 */
final class LineRelay {
  private static final int LONGEST_LINE_BYTES = 1 << 20;

  private final InputStream from;
  private final PrintStream to;
  private final byte[] prefix;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Thread thread = new Thread(this::copy, "dovetail-output");
  private volatile boolean writing;

  /** Starts to copy. */
  LineRelay(InputStream from, PrintStream to, String prefix) {
    this.from = from;
    this.to = to;
    this.prefix = prefix.getBytes(UTF_8);
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits at most so long for the output to end. */
  void awaitEnd(Duration limit) throws InterruptedException {
    thread.join(limit.toMillis());
  }

  /**
   * Waits until the output has ended or has been idle for so long; a daemon that the process left
   * behind may hold the pipe open for ever.
   */
  void awaitDrained(Duration idle) throws InterruptedException {
    do {
      awaitEnd(idle);
    } while (thread.isAlive() && writing);
  }

  private void copy() {
    byte[] block = new byte[8192];
    try (from) {
      // When our own reader has gone, closing the pipe tells the process, as a shell would.
      for (int length; !to.checkError() && (length = from.read(block)) >= 0; ) {
        writing = true;
        int start = 0;
        for (int at = 0; at < length; at++) {
          if (block[at] == '\n') {
            append(block, start, at);
            emit();
            start = at + 1;
          }
        }
        if (start < length) {
          append(block, start, length);
        }
        if (line.size() > LONGEST_LINE_BYTES) {
          emit();
        }
        writing = from.available() > 0;
      }
    } catch (IOException ignored) {
      // The pipe closed with the process; what was read is still passed on.
    }
    if (line.size() > 0) {
      emit();
    }
  }

  private void append(byte[] block, int start, int end) {
    if (line.size() == 0) {
      line.writeBytes(prefix);
    }
    line.write(block, start, end - start);
  }

  private void emit() {
    line.write('\n');
    to.write(line.toByteArray(), 0, line.size());
    to.flush();
    line.reset();
  }
}
