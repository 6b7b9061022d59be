package dev.dovetail.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLDecoder;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A Pushgateway's address, split from its credentials. Immutable. */
final class GatewayAddress {
  private static final int MAX_PORT = 65_535;

  /** Scheme, host, port and path prefix, with no slash at the end. */
  final String base;

  /** The value of the Authorization header. */
  final @Nullable String authorization;

  GatewayAddress(URI gateway) {
    URL url = parse(gateway);
    if (url.getHost().isEmpty()
        || url.getPort() > MAX_PORT
        || url.getQuery() != null
        || url.getRef() != null) {
      throw malformed();
    }
    String port = url.getPort() < 0 ? "" : ":" + url.getPort();
    base = url.getProtocol() + "://" + url.getHost() + port + url.getPath().replaceAll("/+$", "");
    authorization = url.getUserInfo() == null ? null : basic(url.getUserInfo());
  }

  /** URI reports no host, port or user when the host has an underscore; URL does. */
  @SuppressWarnings("UnusedException") // Its message may quote a part of the password.
  private static URL parse(URI gateway) {
    String scheme = gateway.getScheme();
    if (!"http".equalsIgnoreCase(scheme) && !"https".equalsIgnoreCase(scheme)) {
      throw malformed();
    }
    try {
      return gateway.toURL();
    } catch (MalformedURLException e) {
      throw malformed();
    }
  }

  private static String basic(String escapedUser) {
    // URLDecoder is for forms, where a plus is a space.
    String user = URLDecoder.decode(escapedUser.replace("+", "%2B"), UTF_8);
    return "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8));
  }

  /** The address is not repeated, since it may hold a password. */
  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "a Pushgateway's address looks like http://HOST:PORT or https://HOST:PORT/PREFIX");
  }
}
