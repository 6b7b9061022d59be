package dev.dovetail.cli.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleLogTest {
  @ParameterizedTest
  @CsvSource({
    "dev.dovetail.engine.lifecycle, INFO, false",
    "dev.dovetail.engine.lifecycle, WARNING, false",
    "dev.dovetail.engine.Engine, INFO, false",
    "dev.dovetail.engine.Engine, WARNING, true",
    "dev.dovetail.prometheus.Pushgateway, WARNING, true",
    "com.example.Agent, INFO, true",
    ", INFO, true"
  })
  void onlyWhatTheCommandReportsItselfIsHidden(String logger, String level, boolean shown) {
    LogRecord record = new LogRecord(Level.parse(level), "text");
    record.setLoggerName(logger);

    assertThat(ConsoleLog.shows(record)).isEqualTo(shown);
  }
}
