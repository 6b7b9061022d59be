package dev.dovetail.simulation.fuzz;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Reduction;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.engine.Work;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.simulation.world.Cluster;
import dev.dovetail.simulation.world.Socket;
import dev.dovetail.simulation.world.World;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * Whatever two peers send, a real engine's loop does not crash, keeps its budget and leaks nothing.
 *
 * <p>The input is a script. Each step is a byte whose low bits say what follows: a frame, whose
 * sequence number and checksums are put right; raw bytes; a call by the engine's user; or a pause.
 */
public final class FrameFuzzer {
  static final int FRAME = 0;
  static final int RAW = 1;
  static final int CALL = 2;
  static final int PAUSE = 3;

  /** The header's bytes before its checksums. */
  static final int HEAD_BYTES = 28;

  private static final int MOST_CALLS = 32;

  private final Cluster cluster = new Cluster(0, 3, 1, Cluster.OPTIONS);
  private final Engine engine = cluster.engine(0);
  private final int[] sequences = new int[3];
  private final List<Work<?>> works = new ArrayList<>();
  private Shuffler shuffler;
  private int calls;

  private FrameFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Allocation.bounded(input, () -> play(input));
  }

  /** Returns the engine's first failure. */
  static Optional<Failure> play(byte[] input) {
    FrameFuzzer fuzzer = new FrameFuzzer();
    try (Cluster cluster = fuzzer.cluster) {
      ByteBuffer script = ByteBuffer.wrap(input).order(ByteOrder.LITTLE_ENDIAN);
      while (script.hasRemaining()) {
        fuzzer.step(script);
        cluster.world.settle();
        MemoryUsage usage = fuzzer.engine.bufferResource().usage();
        cluster.world.require(usage.peakBytes() <= usage.limitBytes(), "over budget: %s", usage);
      }
      RankReport report = RankReport.fromBytes(fuzzer.engine.report().toBytes());
      cluster.machines.get(0).sockets.all().forEach(Socket::sever);
      return report.failure();
    }
  }

  private void step(ByteBuffer script) {
    int code = Byte.toUnsignedInt(script.get());
    int detail = code >> 2;
    int peer = 1 + (detail & 1);
    switch (code & 3) {
      case FRAME -> frame(peer, script);
      case RAW -> deliver(peer, take(script, detail));
      case CALL -> call(detail);
      default -> cluster.world.pass(detail * 5L * World.MILLISECOND);
    }
  }

  private void frame(int peer, ByteBuffer script) {
    ByteBuffer header = ByteBuffer.allocate(FrameHeader.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    header.put(take(script, HEAD_BYTES));
    byte[] body = take(script, Math.max(0, header.getInt(4)));
    header.putInt(16, sequences[peer]++).putInt(28, checksum(body, body.length));
    deliver(peer, header.putInt(32, checksum(header.array(), 32)).array());
    deliver(peer, body);
  }

  private void deliver(int peer, byte[] bytes) {
    cluster.machines.get(0).sockets.to(peer).inject(bytes);
  }

  private void call(int which) {
    Context context = engine.context();
    if (++calls > MOST_CALLS || context.maxChunkBytes() < 8) {
      return;
    }
    try {
      switch (which % 11) {
        case 0 -> shuffler = context.shuffler("a", 3);
        case 1 -> works.add(context.barrier("b"));
        case 2 -> works.add(context.allGather("c", new byte[3]));
        case 3 -> works.add(context.allReduce("d", new long[1], Reduction.SUM));
        case 4 -> engine.communicator().receive(1, 0).stage().thenAccept(Chunk::close);
        case 5 -> works.add(engine.communicator().send(1, 0, chunk()));
        case 6 -> works.add(engine.resetAsync(Cluster.OPTIONS));
        case 7 -> works.forEach(work -> work.cancel("the script says so"));
        default -> useShuffler(which % 11);
      }
    } catch (DovetailException failed) {
      cluster.world.log("a call failed: %s", failed);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void useShuffler(int how) throws InterruptedException {
    if (shuffler == null) {
      return;
    }
    if (how == 8) {
      works.add(shuffler.finish());
    } else if (how == 9) {
      shuffler.consume(Chunk::metadata, Duration.ZERO);
    } else {
      try (Chunk chunk = chunk()) {
        shuffler.tryInsert(1, chunk);
      } catch (IllegalStateException finished) {
        cluster.world.log("an insert came late: %s", finished);
      }
    }
  }

  private Chunk chunk() throws InterruptedException {
    return Chunk.of(engine.bufferResource().allocate(8));
  }

  private static byte[] take(ByteBuffer script, int wanted) {
    byte[] bytes = new byte[Math.min(wanted, script.remaining())];
    script.get(bytes);
    return bytes;
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
