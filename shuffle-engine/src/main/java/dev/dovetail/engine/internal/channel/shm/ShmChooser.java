package dev.dovetail.engine.internal.channel.shm;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.ChannelChooser;
import dev.dovetail.engine.internal.channel.Greeting;
import dev.dovetail.engine.internal.channel.JoinRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives rings to the peers on this host that ask for them too. Each rank offers the rings that it
 * will read, and then says whether it could map the one that it was offered; a pair uses them only
 * if both could.
 */
public final class ShmChooser implements ChannelChooser {
  private static final System.Logger LOG = System.getLogger("dev.dovetail.engine.transport");

  /** A larger ring only leaves the cache sooner. */
  private static final int MOST_RING_BYTES = 512 << 10;

  private static final int LEAST_RING_BYTES = 8 << 10;

  private final int rank;
  private final Path folder;
  private final long allowanceBytes;

  /** By rank: why a peer stays on its connection. */
  private final TreeMap<Integer, String> reasons = new TreeMap<>();

  private long usedBytes;

  /** Takes where the rings' file is made, and how much of the budget it may take. */
  public ShmChooser(int rank, Path folder, long allowanceBytes) {
    this.rank = rank;
    this.folder = folder;
    this.allowanceBytes = allowanceBytes;
  }

  /** Returns the size of the file that it has made, if some peer uses it. */
  public long usedBytes() {
    return usedBytes;
  }

  @Override
  public Map<Integer, Channel> choose(List<Peer> peers, Waiter waiter)
      throws IOException, InterruptedException {
    List<Peer> local = new ArrayList<>();
    for (Peer peer : peers) {
      if ((peer.features() & JoinRequest.SHARED_MEMORY) == 0) {
        reasons.put(peer.rank(), "that rank has not asked for shared memory");
      } else if (peer.sameHost()) {
        local.add(peer);
      }
    }
    long share = allowanceBytes / Math.max(1, local.size()) - Ring.HEADER_BYTES;
    int ringBytes = (int) Math.min(MOST_RING_BYTES, Long.highestOneBit(Math.max(0, share)));
    Map<Integer, Channel> channels = new HashMap<>();
    try (RingFile file = local.isEmpty() ? null : create(local, ringBytes)) {
      connect(local, file, waiter, channels);
    } catch (IOException | InterruptedException | RuntimeException e) {
      channels.values().forEach(Channel::close);
      throw e;
    }
    usedBytes = channels.isEmpty() ? 0 : (long) local.size() * (Ring.HEADER_BYTES + ringBytes);
    if (!reasons.isEmpty()) {
      LOG.log(
          System.Logger.Level.WARNING,
          "rank %d uses TCP instead of shared memory with %s; with rank %d, because %s"
              .formatted(
                  rank,
                  reasons.size() == 1 ? "one peer" : reasons.size() + " peers",
                  reasons.firstKey(),
                  reasons.firstEntry().getValue()));
    }
    return channels;
  }

  private @Nullable RingFile create(List<Peer> local, int ringBytes) {
    try {
      if (ringBytes < LEAST_RING_BYTES) {
        throw new IOException("the memory limit leaves no room for them");
      }
      return new RingFile(folder, local.size(), ringBytes);
    } catch (IOException | UnsupportedOperationException e) {
      local.forEach(
          peer ->
              reasons.put(
                  peer.rank(),
                  "rings cannot be made in "
                      + folder
                      + " ("
                      + (e instanceof FileSystemException ? e : e.getMessage())
                      + ")"));
      return null;
    }
  }

  private void connect(
      List<Peer> local, @Nullable RingFile file, Waiter waiter, Map<Integer, Channel> channels)
      throws IOException, InterruptedException {
    Map<Integer, Greeting> offers = new HashMap<>();
    for (Peer peer : local) {
      offers.put(
          peer.rank(),
          new Greeting(
              peer.connection(),
              file == null ? new byte[RingFile.OFFER_BYTES] : file.offer(offers.size())));
    }
    waiter.complete("agree on shared memory", offers);
    Map<Integer, Greeting> answers = new HashMap<>();
    Map<Integer, List<Ring>> mapped = new HashMap<>();
    try {
      for (Peer peer : local) {
        List<Ring> rings =
            file == null
                ? List.of()
                : map(
                    peer,
                    file,
                    answers.size(),
                    Objects.requireNonNull(offers.get(peer.rank())).received());
        mapped.put(peer.rank(), rings);
        answers.put(peer.rank(), new Greeting(peer.connection(), new byte[] {(byte) rings.size()}));
      }
      waiter.complete("agree on shared memory", answers);
      for (Peer peer : local) {
        List<Ring> rings = Objects.requireNonNull(mapped.get(peer.rank()));
        if (!rings.isEmpty()
            && Objects.requireNonNull(answers.get(peer.rank())).received().get() != 0) {
          channels.put(peer.rank(), new ShmChannel(peer.connection(), rings.get(0), rings.get(1)));
          mapped.remove(peer.rank());
        } else {
          reasons.putIfAbsent(peer.rank(), "that rank could not map this rank's ring");
        }
      }
    } finally {
      mapped.values().forEach(rings -> rings.forEach(Ring::unmap));
    }
  }

  /** Returns the ring to read and the ring to write, or neither. */
  private List<Ring> map(Peer peer, RingFile file, int ring, ByteBuffer offer) {
    try {
      if (offer.getLong(0) == 0) {
        throw new IOException("that rank could not make its rings");
      }
      Ring out = RingFile.mapForWriting(offer);
      return List.of(file.mapForReading(ring), out);
    } catch (IOException e) {
      reasons.put(peer.rank(), String.valueOf(e.getMessage()));
      return List.of();
    }
  }
}
