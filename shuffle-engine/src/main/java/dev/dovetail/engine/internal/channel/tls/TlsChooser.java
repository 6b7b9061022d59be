package dev.dovetail.engine.internal.channel.tls;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.ChannelChooser;
import dev.dovetail.engine.internal.channel.Greeting;
import dev.dovetail.engine.internal.channel.JoinRequest;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Puts every peer's connection under TLS, in which each end shows its certificate. */
public final class TlsChooser implements ChannelChooser {
  /** With more peers, each gets buffers of one record. */
  private static final int FEW_PEERS = 64;

  private static final int BUFFERED_RECORDS = 8;

  private final int rank;
  private final @Nullable SSLContext context;

  /** Without a context it only checks that no peer has one. */
  public TlsChooser(int rank, @Nullable SSLContext context) {
    this.rank = rank;
    this.context = context;
  }

  @Override
  public Map<Integer, Channel> choose(List<Peer> peers, Waiter waiter)
      throws IOException, InterruptedException {
    for (Peer peer : peers) {
      if (((peer.features() & JoinRequest.TLS) != 0) != (context != null)) {
        throw new IOException(
            "rank %d uses TLS and rank %d does not: give all ranks a key store or an SSLContext, or none"
                .formatted(
                    context != null ? rank : peer.rank(), context != null ? peer.rank() : rank));
      }
    }
    Map<Integer, Channel> channels = new HashMap<>();
    if (context == null) {
      return channels;
    }
    Map<Integer, Greeting> greetings = new HashMap<>();
    for (Peer peer : peers) {
      Channel channel =
          new TlsChannel(
              peer.connection(),
              context,
              peer.rank() < rank,
              peers.size() <= FEW_PEERS ? BUFFERED_RECORDS : 1);
      channels.put(peer.rank(), channel);
      // A client's handshake ends before the server has checked it, so a byte must pass each way.
      greetings.put(peer.rank(), new Greeting(channel, new byte[1]));
    }
    waiter.complete("set up TLS", greetings);
    return channels;
  }
}
