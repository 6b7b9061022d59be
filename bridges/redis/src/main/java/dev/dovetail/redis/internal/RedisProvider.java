package dev.dovetail.redis.internal;

import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.rendezvous.RendezvousProvider;
import java.util.Map;
import java.util.Set;

/** Serves {@code redis://} and {@code rediss://} addresses. */
public final class RedisProvider implements RendezvousProvider {
  @Override
  public Set<String> schemes() {
    return Set.of("redis", "rediss");
  }

  @Override
  public Rendezvous create(String uri, Map<String, String> environment) {
    return RedisRendezvous.parse(uri, environment);
  }
}
