package dev.dovetail.cli.internal.exchange;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Shuffler;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/**
 * One rank's calls between two resets. This is the speed benchmark, so a call allocates nothing of
 * its own, and without verification it never touches a payload.
 */
final class Exchanger {
  private final Context context;

  private final int rank;
  private final long[] toSend;
  private final long[] toReceive;
  private final long[] received;
  private final long longestCell;
  private final int chunkBytes;
  private final boolean verify;
  private final DoubleConsumer progress;
  private final long totalRounds;
  private final Consumer<Chunk> receiver = this::receive;
  private long rounds;
  private long call;

  Exchanger(
      Engine engine,
      Matrix matrix,
      int chunkBytes,
      boolean verify,
      DoubleConsumer progress,
      long calls) {
    context = engine.context();

    rank = engine.rank();
    toSend = matrix.sentBy(rank);
    toReceive = matrix.receivedBy(rank);
    received = new long[toReceive.length];
    longestCell = Arrays.stream(toSend).max().orElse(0);
    this.chunkBytes = chunkBytes;
    this.verify = verify;
    this.progress = progress;
    // A round is one chunk to each destination; extraction counts as one more.
    totalRounds = (long) (calls * (Math.ceil((double) longestCell / chunkBytes) + 1));
  }

  /** One whole shuffle, in which partition r belongs to rank r. */
  void call() throws InterruptedException {
    Arrays.fill(received, 0);
    try (Shuffler shuffler = context.shuffler("exchange", toSend.length)) {
      send(shuffler);
      shuffler.finish().await();
      shuffler.extract(rank, receiver);
    }
    int sender = Arrays.mismatch(received, toReceive);
    if (sender >= 0) {
      throw new IllegalStateException(
          "call %d brought %d bytes from rank %d, not %d"
              .formatted(call, received[sender], sender, toReceive[sender]));
    }
    call++;
    progress.accept((double) ++rounds / totalRounds);
  }

  // Destinations take turns, each rank starting with its neighbour, so no receiver gets all at
  // once.
  private void send(Shuffler shuffler) throws InterruptedException {
    int ranks = toSend.length;
    for (long offset = 0; offset < longestCell; offset += chunkBytes) {
      int peer = rank;
      for (int turn = 0; turn < ranks; turn++) {
        peer = peer + 1 == ranks ? 0 : peer + 1;
        if (offset < toSend[peer]) {
          int size = (int) Math.min(chunkBytes, toSend[peer] - offset);
          Buffer payload = shuffler.allocate(size);
          if (verify) {
            BytePattern.fill(
                payload.byteBuffer(), size, BytePattern.seed(call, rank, peer, offset));
          }
          shuffler.insert(peer, Chunk.of(payload));
        }
      }
      progress.accept((double) ++rounds / totalRounds);
    }
  }

  private void receive(Chunk chunk) {
    int sender = chunk.source();
    Buffer payload = chunk.payload();
    long offset = received[sender];
    received[sender] += payload.size();
    if (verify) {
      long seed = BytePattern.seed(call, sender, rank, offset);
      int wrong = BytePattern.firstWrong(payload.byteBuffer(), payload.size(), seed);
      if (wrong >= 0) {
        throw new IllegalStateException(
            "call %d brought a wrong byte from rank %d, at offset %d"
                .formatted(call, sender, offset + wrong));
      }
    }
  }
}
