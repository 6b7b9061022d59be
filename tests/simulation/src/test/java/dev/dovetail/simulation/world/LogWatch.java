package dev.dovetail.simulation.world;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Makes a violation of every exception that the engine only logs, such as a crash of its loop. */
public final class LogWatch extends Handler implements AutoCloseable {
  private final Logger logger = Logger.getLogger("dev.dovetail");
  private final World world;

  public LogWatch(World world) {
    this.world = world;
    logger.setLevel(Level.FINE);
    logger.addHandler(this);
    logger.setUseParentHandlers(false);
  }

  @Override
  public void publish(LogRecord entry) {
    if (entry.getThrown() != null && !Sockets.BROKEN.equals(entry.getThrown().getMessage())) {
      world.violation(entry.getMessage() + ": " + entry.getThrown(), entry.getThrown());
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
    logger.setLevel(null);
    logger.setUseParentHandlers(true);
  }
}
