package dev.dovetail.engine.internal.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the address of a monitor. */
public final class MonitorAddress {
  private static final Pattern FORM = Pattern.compile("(?:https?://)?(.+):([0-9]{1,5})/?");

  private MonitorAddress() {}

  /**
   * Returns {@code HOST:PORT}, with or without {@code http://}, as {@code http://HOST:PORT}; or
   * keeps {@code https://}.
   */
  public static String check(String text) {
    Matcher parts = FORM.matcher(text.strip());
    int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
    if (port < 1
        || port > 65_535
        || !Hosts.isValid(parts.group(1).replaceAll("^\\[(.*)]$", "$1"))) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is not a monitor's address: write it like host:9500 or http://host:9500");
    }
    return (text.strip().startsWith("https://") ? "https://" : "http://")
        + Hosts.withPort(Hosts.check(parts.group(1)), port);
  }
}
