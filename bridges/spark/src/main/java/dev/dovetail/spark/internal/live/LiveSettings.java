package dev.dovetail.spark.internal.live;

import dev.dovetail.engine.internal.config.Durations;
import java.net.URL;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.SparkConf;

/**
 * The settings of the live verdict. A bad value is reported, and its default used.
 *
 * @param port the first to try; 0 for any, and -1 for no endpoint
 */
public record LiveSettings(boolean enabled, String host, int port, Duration slowQuery) {
  static final String ENABLED = "spark.dovetail.explain";
  static final String HOST = "spark.dovetail.ui.host";
  static final String PORT = "spark.dovetail.ui.port";
  static final String SLOW_QUERY = "spark.dovetail.slow.query";

  /** The plugin sets it to the address of the page. */
  static final String URL = "spark.dovetail.ui.url";

  public static final Set<String> NAMES = Set.of(ENABLED, HOST, PORT, SLOW_QUERY, URL);

  static LiveSettings of(SparkConf conf, Faults faults) {
    return new LiveSettings(
        read(conf, ENABLED, "true", LiveSettings::flag, faults),
        conf.get(HOST, "127.0.0.1").strip(),
        read(conf, PORT, "9440", LiveSettings::port, faults),
        read(conf, SLOW_QUERY, "2s", Durations::parse, faults));
  }

  private static <T> T read(
      SparkConf conf, String name, String usual, Function<String, T> parse, Faults faults) {
    try {
      return parse.apply(conf.get(name, usual).strip());
    } catch (IllegalArgumentException e) {
      faults.report("use " + name + ", and takes " + usual, e);
      return parse.apply(usual);
    }
  }

  private static boolean flag(String text) {
    if (!text.matches("(?i)true|false")) {
      throw new IllegalArgumentException('"' + text + "\" is neither true nor false");
    }
    return Boolean.parseBoolean(text);
  }

  private static int port(String text) {
    if (!text.matches("-1|\\d{1,5}") || Integer.parseInt(text) > 65_535) {
      throw new IllegalArgumentException('"' + text + "\" is no port, 0 or -1");
    }
    return Integer.parseInt(text);
  }
}
