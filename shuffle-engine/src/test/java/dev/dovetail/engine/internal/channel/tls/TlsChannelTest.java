package dev.dovetail.engine.internal.channel.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.Greeting;
import dev.dovetail.testing.Certificate;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsChannelTest {
  private static final String ROW = "customer=42;";

  @TempDir static Path folder;
  private static SSLContext context;

  /** One end of a connection that takes and gives bytes in pieces of random sizes. */
  private static final class End implements Channel {
    final ByteBuffer sent = ByteBuffer.allocate(1 << 20);
    private final SplittableRandom random;
    End peer;
    private int taken;

    End(long seed) {
      random = new SplittableRandom(seed);
    }

    private int piece() {
      return random.nextInt(1 << random.nextInt(17));
    }

    @Override
    public long read(ByteBuffer[] into, int count) {
      int length = Math.min(piece(), Math.min(into[0].remaining(), peer.sent.position() - taken));
      into[0].put(peer.sent.array(), taken, length);
      taken += length;
      return length;
    }

    @Override
    public long write(ByteBuffer[] from, int first, int count) {
      byte[] bytes = new byte[Math.min(piece(), from[first].remaining())];
      from[first].get(bytes);
      sent.put(bytes);
      return bytes.length;
    }

    @Override
    public boolean hasBufferedInput() {
      return false;
    }

    @Override
    public boolean flush() {
      return true;
    }

    @Override
    public void shutdownOutput() {}

    @Override
    public void close() {}
  }

  @BeforeAll
  static void makeACertificate() throws Exception {
    Certificate own = Certificate.create(folder, "job");
    context = own.trusting(own);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void bytesPassInAnyPiecesAndNoneInTheClear(int seed) throws Exception {
    End wire = new End(seed);
    List<Channel> ends = connect(wire, seed);
    byte[] message = ROW.repeat(20_000).getBytes(StandardCharsets.US_ASCII);

    assertThat(pass(ends, message).received()).isEqualTo(ByteBuffer.wrap(message));
    assertThat(new String(wire.sent.array(), StandardCharsets.ISO_8859_1)).doesNotContain(ROW);
  }

  @Test
  void anAlteredByteIsRefused() throws Exception {
    End wire = new End(1);
    List<Channel> ends = connect(wire, 1);
    int at = wire.sent.position() + 50;
    ends.get(0).write(new ByteBuffer[] {ByteBuffer.allocate(100)}, 0, 1);
    while (!ends.get(0).flush()) {
      Thread.onSpinWait();
    }
    wire.sent.array()[at] ^= 1;

    assertThatThrownBy(() -> pass(ends, new byte[100])).isInstanceOf(SSLException.class);
  }

  private static List<Channel> connect(End wire, int seed) throws IOException {
    wire.peer = new End(-seed);
    wire.peer.peer = wire;
    int records = seed % 2 == 0 ? 1 : 8;
    List<Channel> ends =
        List.of(
            new TlsChannel(wire, context, true, records),
            new TlsChannel(wire.peer, context, false, records));
    pass(ends, new byte[1]);
    return ends;
  }

  private static Greeting pass(List<Channel> ends, byte[] message) throws IOException {
    Greeting first = new Greeting(ends.get(0), message);
    Greeting second = new Greeting(ends.get(1), message);
    for (int turn = 0; turn < 100_000; turn++) {
      boolean firstDone = first.advance();
      if (second.advance() && firstDone) {
        return second;
      }
    }
    throw new AssertionError("the message did not pass");
  }
}
