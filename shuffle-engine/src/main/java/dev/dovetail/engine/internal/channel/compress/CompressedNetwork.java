package dev.dovetail.engine.internal.channel.compress;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.Network;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.loop.LoopClock;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;

/** Compresses some channels of another network, and reports them when a codec has done its work. */
public final class CompressedNetwork implements Network {
  /**
   * What a rank has agreed with its peers.
   *
   * @param mode a codec's name, or {@code auto}
   * @param blockBytes by peer, for those whose links are compressed
   */
  public record Terms(String mode, Codecs codecs, Map<Integer, Integer> blockBytes) {
    /** Each block is held in both of its forms. */
    static final int BUFFERS_OF_A_LINK = 2 * (BlockWriter.BLOCKS + 1);

    public long bufferBytes() {
      return BUFFERS_OF_A_LINK * blockBytes.values().stream().mapToLong(bytes -> bytes).sum();
    }
  }

  private final Network network;
  private final Map<Integer, CompressedChannel> channels = new HashMap<>();
  private final BitSet finished = new BitSet();

  public CompressedNetwork(
      Network network, Terms terms, Executor loop, LoopClock clock, EngineListener listener) {
    this.network = network;
    terms.blockBytes.forEach(
        (peer, bytes) -> {
          var setting =
              new CodecBlock.Setting(
                  bytes, terms.codecs, loop, clock, listener, () -> finished.set(peer));
          channels.put(
              peer, new CompressedChannel(peer, network, CodecPolicy.of(terms.mode), setting));
        });
  }

  @Override
  public Channel channel(int peer) {
    Channel compressed = channels.get(peer);
    return compressed != null ? compressed : network.channel(peer);
  }

  @Override
  public String host(int rank) {
    return network.host(rank);
  }

  @Override
  public void wantRead(int peer, boolean wanted) {
    network.wantRead(peer, wanted);
  }

  @Override
  public void wantWrite(int peer, boolean wanted) {
    CompressedChannel compressed = channels.get(peer);
    if (compressed != null) {
      compressed.wantWrite(wanted);
    } else {
      network.wantWrite(peer, wanted);
    }
  }

  @Override
  public void poll(Readiness readiness) throws IOException {
    for (int peer = finished.nextSetBit(0); peer >= 0; peer = finished.nextSetBit(peer + 1)) {
      readiness.ready(peer, true, true);
    }
    finished.clear();
    network.poll(readiness);
  }

  @Override
  public void await(long nanos) throws IOException {
    if (finished.isEmpty()) {
      network.await(nanos);
    }
  }

  @Override
  public void wakeUp() {
    network.wakeUp();
  }

  @Override
  public void close() {
    network.close();
  }
}
