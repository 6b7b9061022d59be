package dev.dovetail.engine;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.ChannelChooser;
import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.engine.internal.channel.compress.BlockSizes;
import dev.dovetail.engine.internal.channel.compress.Codecs;
import dev.dovetail.engine.internal.channel.compress.CompressedNetwork;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.channel.shm.ShmChooser;
import dev.dovetail.engine.internal.channel.tls.TlsChooser;
import dev.dovetail.engine.internal.loop.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a rank's channels: TLS on every connection, then rings for the peers on its host, and
 * compression for the others.
 */
final class Transports implements ChannelChooser {
  private static final Path SHARED_MEMORY = Path.of("/dev/shm");

  private final int rank;
  private final TlsChooser tls;
  private final @Nullable ShmChooser shm;
  private final String mode;
  private final @Nullable Codecs codecs;
  private final long allowanceBytes;
  private CompressedNetwork.@Nullable Terms compression;

  Transports(int rank, Options options, @Nullable SSLContext context, Budget budget) {
    this.rank = rank;
    this.tls = new TlsChooser(rank, context);
    this.mode = options.compression();
    this.codecs = compresses(options) ? Codecs.find(Threads.compression(rank)) : null;
    this.allowanceBytes = budget.channelAllowance();
    long ringBytes = codecs == null ? allowanceBytes : allowanceBytes / 2;
    this.shm = options.sharedMemory() ? new ShmChooser(rank, SHARED_MEMORY, ringBytes) : null;
  }

  static int features(Options options) {
    return (options.usesTls() ? JoinRequest.TLS : 0)
        | (options.sharedMemory() ? JoinRequest.SHARED_MEMORY : 0)
        | (compresses(options) ? JoinRequest.COMPRESSION : 0);
  }

  @Override
  public Map<Integer, Channel> choose(List<Peer> peers, Waiter waiter)
      throws IOException, InterruptedException {
    Map<Integer, Channel> chosen = new HashMap<>(tls.choose(peers, waiter));
    List<Peer> connected = new ArrayList<>();
    for (Peer peer : peers) {
      Channel connection = chosen.getOrDefault(peer.rank(), peer.connection());
      connected.add(new Peer(peer.rank(), connection, peer.features(), peer.sameHost()));
    }
    if (shm != null) {
      Map<Integer, Channel> rings = shm.choose(connected, waiter);
      chosen.putAll(rings);
      connected.removeIf(peer -> rings.containsKey(peer.rank()));
    }
    if (codecs != null) {
      long left = allowanceBytes - channelBytes();
      compression =
          new CompressedNetwork.Terms(
              mode, codecs, BlockSizes.agree(rank, mode, connected, left, waiter));
    }
    return chosen;
  }

  CompressedNetwork.@Nullable Terms compression() {
    return compression;
  }

  long channelBytes() {
    return (shm == null ? 0 : shm.usedBytes())
        + (compression == null ? 0 : compression.bufferBytes());
  }

  private static boolean compresses(Options options) {
    return !options.compression().equals("off");
  }
}
