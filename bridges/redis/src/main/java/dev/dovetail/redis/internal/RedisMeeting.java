package dev.dovetail.redis.internal;

import dev.dovetail.rendezvous.Rendezvous;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.SetParams;

/** One rank's key in Redis. It expires by itself, in case the rank is killed. */
final class RedisMeeting implements Rendezvous.Meeting {
  private static final long LONGEST_CALL_MILLIS = 30_000;
  private static final long EXPIRY_MARGIN_MILLIS = 10_000;

  private final RedisRendezvous server;
  private final String prefix;
  private final String key;
  private final long expiryMillis;
  private final Jedis redis;
  private @Nullable String published;

  RedisMeeting(RedisRendezvous server, String jobId, int rank, Duration timeout)
      throws IOException {
    this.server = server;
    prefix = "dovetail:" + jobId + ":";
    key = prefix + rank;
    expiryMillis = timeout.toMillis() + EXPIRY_MARGIN_MILLIS;
    var config =
        DefaultJedisClientConfig.builder()
            .serverDefaultProtocol()
            .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
            .timeoutMillis((int) Math.max(1, Math.min(timeout.toMillis(), LONGEST_CALL_MILLIS)))
            .database(server.database());
    if (server.tls()) {
      SSLParameters checkHost = new SSLParameters();
      checkHost.setEndpointIdentificationAlgorithm("HTTPS");
      config.ssl(true).sslParameters(checkHost);
    }
    server.user().ifPresent(config::user);
    server.password().ifPresent(config::password);
    try {
      redis = new Jedis(new HostAndPort(server.host(), server.port()), config.build());
    } catch (JedisException e) {
      throw unusable(server, e);
    }
  }

  @Override
  public void publish(String entry) throws IOException {
    try {
      redis.set(key, entry, SetParams.setParams().px(expiryMillis));
      published = entry;
    } catch (JedisException e) {
      throw unusable(server, e);
    }
  }

  @Override
  public Map<Integer, String> read(Set<Integer> ranks) throws IOException {
    List<Integer> order = List.copyOf(ranks);
    if (order.isEmpty()) {
      return Map.of();
    }
    try {
      List<String> values =
          redis.mget(order.stream().map(rank -> prefix + rank).toArray(String[]::new));
      Map<Integer, String> found = new HashMap<>();
      for (int i = 0; i < order.size(); i++) {
        if (values.get(i) != null) {
          found.put(order.get(i), values.get(i));
        }
      }
      return found;
    } catch (JedisException e) {
      throw unusable(server, e);
    }
  }

  @Override
  public void close() throws IOException {
    try (redis) {
      if (published != null && !redis.isBroken()) {
        deleteIfStill(published);
      }
    } catch (JedisException e) {
      throw unusable(server, e);
    } finally {
      published = null;
    }
  }

  private void deleteIfStill(String entry) {
    redis.watch(key);
    if (entry.equals(redis.get(key))) {
      try (Transaction unlessChanged = redis.multi()) {
        unlessChanged.del(key);
        unlessChanged.exec();
      }
    }
  }

  /** Keeps no cause, because a server's reply may quote the command that held the password. */
  private static IOException unusable(RedisRendezvous server, JedisException failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    if (root.getSuppressed().length > 0) {
      root = root.getSuppressed()[0];
    }
    return new IOException(
        "cannot use "
            + server
            + " as the rendezvous: "
            + reason(String.valueOf(root.getMessage())));
  }

  private static String reason(String message) {
    if (message.startsWith("NOAUTH")) {
      return "it needs a password; set DOVETAIL_REDIS_PASSWORD";
    }
    if (message.startsWith("WRONGPASS")) {
      return "it refused the user or the password";
    }
    if (message.contains("AUTH")) {
      return "it takes no password, but one was given";
    }
    return message;
  }
}
