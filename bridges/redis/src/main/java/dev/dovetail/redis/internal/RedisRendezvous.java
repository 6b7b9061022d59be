package dev.dovetail.redis.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.engine.internal.config.Hosts;
import dev.dovetail.rendezvous.Rendezvous;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Redis server, and how to log in to it. No message repeats the address as it was written. */
record RedisRendezvous(
    boolean tls,
    String host,
    int port,
    int database,
    Optional<String> user,
    Optional<String> password)
    implements Rendezvous {
  private static final String DEFAULT_PORT = "6379";
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)redis(?<tls>s)?://(?:(?:(?<user>[^:]*):)?(?<password>.*)@)?"
              + "(?<host>\\[[^\\]]+\\]|[^:/@]+)(?::(?<port>[0-9]{1,5}))?(?:/(?<database>[0-9]{1,5})?)?");

  static RedisRendezvous parse(String uri, Map<String, String> environment) {
    Matcher parts = FORM.matcher(uri);
    if (!parts.matches()) {
      throw malformed();
    }
    String host = parts.group("host").replaceAll("^\\[|\\]$", "");
    int port = Integer.parseInt(Objects.requireNonNullElse(parts.group("port"), DEFAULT_PORT));
    if (!Hosts.isValid(host) || port < 1 || port > 65_535) {
      throw malformed();
    }
    Optional<String> variable =
        Optional.ofNullable(environment.get("DOVETAIL_REDIS_PASSWORD"))
            .filter(text -> !text.isBlank());
    return new RedisRendezvous(
        parts.group("tls") != null,
        host,
        port,
        Integer.parseInt(Objects.requireNonNullElse(parts.group("database"), "0")),
        decoded(parts, "user"),
        decoded(parts, "password").or(() -> variable));
  }

  @Override
  public Meeting join(String jobId, int rank, int ranks, Duration timeout) throws IOException {
    return new RedisMeeting(this, jobId, rank, timeout);
  }

  @Override
  public String toString() {
    return (tls ? "rediss://" : "redis://")
        + Hosts.withPort(host, port)
        + (database == 0 ? "" : "/" + database);
  }

  // The decoder's own exception quotes part of the password.
  @SuppressWarnings("UnusedException")
  private static Optional<String> decoded(Matcher parts, String group) {
    try {
      return Optional.ofNullable(parts.group(group))
          .filter(text -> !text.isEmpty())
          .map(text -> URLDecoder.decode(text.replace("+", "%2B"), UTF_8));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the Redis address has a broken %-escape in its " + group + ": write a % as %25");
    }
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "the Redis address must read redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or the same with rediss:// for TLS");
  }
}
