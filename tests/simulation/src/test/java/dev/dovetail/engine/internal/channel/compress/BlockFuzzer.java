package dev.dovetail.engine.internal.channel.compress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.simulation.world.Machine;
import dev.dovetail.simulation.world.World;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Whatever a peer sends over a compressed channel, it is delivered or refused as corrupt, and no
 * block gives more than the agreed size.
 *
 * <p>The input is a series of blocks, each three numbers and a body. Its checksums are put right.
 */
public final class BlockFuzzer {
  static final int BLOCK_BYTES = 4096;
  static final byte[] TEXT = "all work and no play ".repeat(150).getBytes(UTF_8);
  static final Codecs CODECS = Codecs.find(Runnable::run);

  private BlockFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    ByteBuffer script = ByteBuffer.wrap(input);
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    long most = input.length;
    while (script.remaining() >= 3 * Integer.BYTES) {
      int codec = script.getInt();
      int stored = script.getInt();
      int plain = script.getInt();
      byte[] body = new byte[Math.max(0, Math.min(stored, script.remaining()))];
      script.get(body);
      wire.writeBytes(block(codec, stored, plain, body));
      most += BLOCK_BYTES + BlockHeader.BYTES;
    }
    try {
      assertThat((long) read(wire.toByteArray(), CODECS).length).isLessThanOrEqualTo(most);
    } catch (IOException refused) {
      assertThat(refused).isInstanceOf(WireException.class);
    }
  }

  public static List<byte[]> samples() {
    List<byte[]> samples = new ArrayList<>();
    for (int codec : List.of(BlockHeader.LZ4, BlockHeader.ZSTD)) {
      byte[] body = compressed(codec, TEXT);
      ByteBuffer script = ByteBuffer.allocate(2 * (12 + body.length) + 12 + 8);
      script.putInt(codec).putInt(body.length).putInt(TEXT.length).put(body);
      script.putInt(BlockHeader.NONE).putInt(8).putInt(8).putLong(42);
      samples.add(script.putInt(codec).putInt(body.length).putInt(TEXT.length).put(body).array());
    }
    return samples;
  }

  static byte[] compressed(int codec, byte[] plain) {
    ByteBuffer into = ByteBuffer.allocateDirect(plain.length);
    byte[] body =
        new byte
            [CODECS
                .get(codec)
                .compress(ByteBuffer.allocateDirect(plain.length).put(0, plain), into)];
    into.get(body);
    return body;
  }

  static byte[] block(int codec, int stored, int plain, byte[] body) {
    ByteBuffer block = ByteBuffer.allocate(BlockHeader.BYTES + body.length);
    new BlockHeader(codec, stored, plain, BlockHeader.checksum(ByteBuffer.wrap(body))).write(block);
    return block.clear().put(BlockHeader.BYTES, body).array();
  }

  /** Returns all that a channel gives for these bytes. */
  static byte[] read(byte[] wire, Codecs codecs) throws IOException {
    World world = new World(wire.length, null);
    List<Machine> pair = Machine.cluster(world, 2, 1 << 20);
    pair.get(0).sockets.to(1).inject(wire);
    pair.get(1).sockets.to(0).shutdownOutput();
    var terms = new CompressedNetwork.Terms("auto", codecs, Map.of(1, BLOCK_BYTES));
    Channel channel =
        new CompressedNetwork(
                pair.get(0).sockets,
                terms,
                Runnable::run,
                new LoopClock(() -> 0),
                new EngineListener() {})
            .channel(1);
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    ByteBuffer[] into = {ByteBuffer.allocate(700)};
    try {
      while (channel.read(into, 1) >= 0) {
        all.write(into[0].array(), 0, into[0].position());
        into[0].clear();
      }
    } finally {
      channel.close();
    }
    return all.toByteArray();
  }
}
