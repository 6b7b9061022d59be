package dev.dovetail.engine.internal.channel.compress;

import dev.dovetail.engine.internal.channel.ChannelChooser;
import dev.dovetail.engine.internal.channel.Greeting;
import dev.dovetail.engine.internal.channel.JoinRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Agrees with each peer on the size of their blocks: the smaller of what their budgets allow. */
public final class BlockSizes {
  /** Larger blocks compress little better, and delay the frames behind them. */
  private static final int MOST_BYTES = 128 << 10;

  private static final int LEAST_BYTES = 4 << 10;

  private BlockSizes() {}

  /**
   * Returns the sizes by rank. A peer has none if it has not asked for compression, or if either
   * rank has no room for it.
   */
  public static Map<Integer, Integer> agree(
      int rank,
      String mode,
      List<ChannelChooser.Peer> peers,
      long allowanceBytes,
      ChannelChooser.Waiter waiter)
      throws IOException, InterruptedException {
    long share =
        allowanceBytes / Math.max(1, peers.size()) / CompressedNetwork.Terms.BUFFERS_OF_A_LINK;
    int own = (int) Math.min(MOST_BYTES, Long.highestOneBit(Math.max(0, share)));
    Map<Integer, Greeting> greetings = new HashMap<>();
    for (ChannelChooser.Peer peer : peers) {
      if ((peer.features() & JoinRequest.COMPRESSION) != 0) {
        byte[] size = ByteBuffer.allocate(Integer.BYTES).putInt(own).array();
        greetings.put(peer.rank(), new Greeting(peer.connection(), size));
      }
    }
    waiter.complete("agree on compression", greetings);
    Map<Integer, Integer> sizes = new HashMap<>();
    greetings.forEach(
        (peer, greeting) -> sizes.put(peer, Math.min(own, greeting.received().getInt())));
    sizes.values().removeIf(bytes -> bytes < LEAST_BYTES);
    if (sizes.size() < peers.size()) {
      System.getLogger("dev.dovetail.engine.transport")
          .log(
              mode.equals("auto") ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
              "rank %d cannot compress %d of its links: %s"
                  .formatted(
                      rank,
                      peers.size() - sizes.size(),
                      greetings.size() < peers.size()
                          ? "a peer has compression off"
                          : "a memory limit leaves no room for the buffers"));
    }
    return sizes;
  }
}
