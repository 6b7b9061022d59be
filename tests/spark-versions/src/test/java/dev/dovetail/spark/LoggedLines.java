package dev.dovetail.spark;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;

/** What the plugin writes to the driver's log while this is open. */
final class LoggedLines extends AbstractAppender implements AutoCloseable {
  final List<String> messages = new CopyOnWriteArrayList<>();

  private final Logger root = (Logger) LogManager.getRootLogger();

  LoggedLines() {
    super("lines", null, null, false, Property.EMPTY_ARRAY);
    start();
    root.addAppender(this);
  }

  @Override
  public void append(LogEvent event) {
    if (event.getLoggerName().equals(DovetailPlugin.class.getName())) {
      messages.add(event.getMessage().getFormattedMessage());
    }
  }

  @Override
  public void close() {
    root.removeAppender(this);
  }
}
