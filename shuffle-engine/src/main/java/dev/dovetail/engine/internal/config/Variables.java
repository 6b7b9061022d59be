package dev.dovetail.engine.internal.config;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Environment variables. An empty one counts as unset, and so does a Kubernetes service link. An
 * error names the variable.
 */
public final class Variables {
  // For each Service NAME, Kubernetes sets NAME_PORT to the protocol, cluster IP and port.
  private static final Pattern SERVICE_LINK =
      Pattern.compile("(tcp|udp|sctp)://([0-9.]+|\\[[0-9a-fA-F:.]+\\]):[0-9]+");

  private final Map<String, String> environment;

  public Variables(Map<String, String> environment) {
    this.environment = environment;
  }

  /** Returns a variable's text as it stands. */
  public Optional<String> text(String name) {
    return Optional.ofNullable(environment.get(name))
        .filter(value -> !value.isBlank())
        .filter(value -> !(name.endsWith("_PORT") && SERVICE_LINK.matcher(value).matches()));
  }

  /** Returns what {@code parser} makes of a variable, if it is set. */
  public <T> Optional<T> parse(String name, Function<String, T> parser) {
    try {
      return text(name).map(parser);
    } catch (IllegalArgumentException e) {
      throw named(name, e);
    }
  }

  /** Hands a variable to {@code action}, if it is set. */
  public void ifSet(String name, Consumer<String> action) {
    try {
      text(name).ifPresent(action);
    } catch (IllegalArgumentException e) {
      throw named(name, e);
    }
  }

  /** Reads a whole number of 32 bits. */
  public static int integer(String text) {
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a whole number up to " + Integer.MAX_VALUE, e);
    }
  }

  /** Reads a switch. */
  public static boolean flag(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "on", "yes", "1" -> true;
      case "false", "off", "no", "0" -> false;
      default -> throw new IllegalArgumentException("\"" + text + "\" is neither true nor false");
    };
  }

  /** Reads a share, written as {@code 0.2} or {@code 20%}. */
  public static double share(String text) {
    Quantity share = Quantity.parse(text).filter(found -> found.unit().matches("%?")).orElse(null);
    if (share == null) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a share: write it like 0.2 or 20%");
    }
    return share.number().movePointLeft(share.unit().isEmpty() ? 0 : 2).doubleValue();
  }

  private static IllegalArgumentException named(String name, IllegalArgumentException cause) {
    return new IllegalArgumentException(name + ": " + cause.getMessage(), cause);
  }
}
