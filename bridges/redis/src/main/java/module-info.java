/** A rendezvous through Redis, which the engine finds as a service. */
module dev.dovetail.redis {
  requires transitive dev.dovetail.engine;
  requires redis.clients.jedis;
  // Jedis needs these and, as an automatic module, cannot say so.
  requires com.google.gson;
  requires org.apache.commons.pool2;
  requires org.json;
  requires static org.jspecify;

  provides dev.dovetail.rendezvous.RendezvousProvider with
      dev.dovetail.redis.internal.RedisProvider;
}
