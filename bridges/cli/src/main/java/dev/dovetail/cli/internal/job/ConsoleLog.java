package dev.dovetail.cli.internal.job;

import java.util.Objects;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Hides the library's log records that the command's own output replaces. */
final class ConsoleLog {
  private static final String LIBRARY = "dev.dovetail.";
  private static final String LIFECYCLE = "dev.dovetail.engine.lifecycle";

  private ConsoleLog() {}

  /** Uses a filter, since the JDK clears loggers' levels at Ctrl-C while engines still log. */
  static void install() {
    for (Handler handler : Logger.getLogger("").getHandlers()) {
      if (handler instanceof ConsoleHandler) {
        handler.setFilter(ConsoleLog::shows);
      }
    }
  }

  static boolean shows(LogRecord record) {
    String logger = Objects.requireNonNullElse(record.getLoggerName(), "");
    boolean libraryInfo = logger.startsWith(LIBRARY) && record.getLevel().equals(Level.INFO);
    return !libraryInfo && !logger.equals(LIFECYCLE);
  }
}
