package dev.dovetail.engine.internal.channel.tcp;

import dev.dovetail.engine.internal.config.Hosts;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A rank's entry in the rendezvous: one line, its fields in this order after {@code dovetail/1}.
 *
 * @param loopback whether only processes of the same network stack can reach it
 * @param stack see {@link NetworkStack}
 * @param incarnation tells this start of the rank from every other
 * @param secret known only to readers of the rendezvous; both ends of a handshake prove it
 * @param revision rises when the rank has to show that the entry is no leftover
 */
record Endpoint(
    String host,
    int port,
    boolean loopback,
    String stack,
    long incarnation,
    String secret,
    int revision) {
  private static final String FORMAT = "dovetail/1";
  private static final Pattern LINE =
      Pattern.compile(
          FORMAT
              + " (\\S+) ([0-9]{1,5}) (loopback|routed) (\\S+) ([0-9a-f]{1,16}) (\\S+)"
              + " ([0-9]{1,9})");

  /** Reads an entry, unless it is damaged or of another version. */
  static Optional<Endpoint> parse(String entry) {
    Matcher fields = LINE.matcher(entry.strip());
    if (!fields.matches() || !Hosts.isValid(fields.group(1))) {
      return Optional.empty();
    }
    return Optional.of(
            new Endpoint(
                fields.group(1),
                Integer.parseInt(fields.group(2)),
                fields.group(3).equals("loopback"),
                fields.group(4),
                Long.parseUnsignedLong(fields.group(5), 16),
                fields.group(6),
                Integer.parseInt(fields.group(7))))
        .filter(endpoint -> endpoint.port >= 1 && endpoint.port <= 65_535);
  }

  String entry() {
    String reach = loopback ? "loopback" : "routed";
    return "%s %s %s %s %s %x %s %s"
        .formatted(FORMAT, host, port, reach, stack, incarnation, secret, revision);
  }

  Endpoint nextRevision() {
    return new Endpoint(host, port, loopback, stack, incarnation, secret, revision + 1);
  }

  boolean isUnreachableFrom(Endpoint other) {
    return loopback && !stack.equals(other.stack);
  }

  /** Returns the address alone, and so keeps the secret out of messages. */
  @Override
  public String toString() {
    return Hosts.withPort(host, port);
  }
}
