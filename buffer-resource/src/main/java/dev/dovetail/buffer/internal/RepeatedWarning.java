package dev.dovetail.buffer.internal;

import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts a fault that may recur, and logs its 1st, 10th, 100th occurrence and so on. */
final class RepeatedWarning {
  private final AtomicLong count = new AtomicLong();

  long count() {
    return count.get();
  }

  /** Never throws. */
  void report(String message, @Nullable Throwable cause) {
    long occurrence = count.incrementAndGet();
    long leading = occurrence;
    while (leading % 10 == 0) {
      leading /= 10;
    }
    if (leading == 1) {
      try {
        System.getLogger(RepeatedWarning.class.getPackageName())
            .log(
                Level.WARNING,
                message
                    + " (occurrence "
                    + occurrence
                    + "; next logged at "
                    + 10 * occurrence
                    + ")",
                cause);
      } catch (Throwable unprintable) {
        // Logging runs the cause's own methods and the application's handlers.
      }
    }
  }
}
