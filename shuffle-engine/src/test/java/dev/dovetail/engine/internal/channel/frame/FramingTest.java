package dev.dovetail.engine.internal.channel.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramingTest {
  private final SplittableRandom random = new SplittableRandom(1);
  private final ControlQueue controls = new ControlQueue();
  private final FrameWriter writer = new FrameWriter(ByteBuffer.allocateDirect(8 << 10));
  private final Sink sink = new Sink();
  private final FrameReader reader = new FrameReader(ByteBuffer.allocateDirect(8 << 10), sink);
  private Pipe pipe = new Pipe(() -> Integer.MAX_VALUE, 8 << 20);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 8 << 10, 16 << 10, (16 << 10) + 1, 1 << 20, (2 << 20) + 7})
  void aChunkArrivesWholeHoweverTheStreamIsCut(int size) throws IOException {
    pipe = new Pipe(() -> random.nextInt(1 << random.nextInt(1, 18)), 8 << 20);
    for (int metadata : new int[] {0, 5, FrameHeader.MAX_METADATA}) {
      TestChunk chunk = chunk(metadata, size);

      send(chunk);
      receive();

      assertThat(sink.metadata).isEqualTo(chunk.heap);
      assertThat(sink.payload.clear()).isEqualTo(chunk.direct.clear());
    }
    assertThat(sink.events)
        .containsExactly("begins 7", "ends", "begins 7", "ends", "begins 7", "ends");
    assertThat(sink.bytesRead).isEqualTo(writer.flushedBytes());
  }

  @Test
  void aControlFramePassesBetweenTheFragmentsOfALargeChunk() throws IOException {
    TestChunk chunk = chunk(0, 2 * FrameWriter.FRAGMENT_BYTES);
    assertThat(writer.stage(chunk, true)).isFalse();
    flush();
    Bodies.putText(controls.add(FrameType.NOTE, 0, 0, 0, 0), "héllo");

    send(chunk);
    receive();

    assertThat(sink.events).containsExactly("begins 7", "NOTE héllo", "ends");
  }

  @Test
  void aChunkThatIsSkippedLeavesTheNextIntact() throws IOException {
    sink.skipNext = true;
    TestChunk kept = chunk(3, 100);

    send(chunk(9, 100_000));
    send(kept);
    receive();

    assertThat(sink.events).containsExactly("begins 7", "begins 7", "ends");
    assertThat(sink.payload.clear()).isEqualTo(kept.direct.clear());
  }

  @Test
  void noFlippedBitGetsThrough() throws IOException {
    Bodies.putText(controls.add(FrameType.NOTE, 0, 0, 0, 0), "note");
    send(chunk(3, 20));
    byte[] clean = Arrays.copyOf(pipe.bytes.array(), pipe.bytes.position());

    for (int bit = 0; bit < 8 * clean.length; bit++) {
      byte[] damaged = clean.clone();
      damaged[bit / 8] ^= (byte) (1 << bit % 8);
      Pipe one = new Pipe(() -> Integer.MAX_VALUE, damaged.length);
      one.bytes.put(damaged);
      FrameReader fresh = new FrameReader(ByteBuffer.allocate(8 << 10), sink);

      assertThatThrownBy(() -> fresh.read(one)).isInstanceOf(WireException.class);
    }
    assertThat(sink.events).doesNotContain("ends");
  }

  @Test
  void aRepeatedFrameIsRefused() throws IOException {
    send(chunk(0, 10));
    pipe.bytes.put(pipe.bytes.array(), 0, pipe.bytes.position());

    assertThatThrownBy(this::receive).hasMessage("frame 0 where 1 was due");
  }

  @Test
  void theEndOfTheStreamIsReported() {
    pipe.shutdownOutput();

    assertThatThrownBy(() -> reader.read(pipe)).isInstanceOf(EOFException.class);
  }

  private TestChunk chunk(int metadataLength, int size) {
    byte[] metadata = new byte[metadataLength];
    byte[] payload = new byte[size];
    random.nextBytes(metadata);
    random.nextBytes(payload);
    return new TestChunk(metadata, ByteBuffer.wrap(payload));
  }

  private void send(FramedChunk chunk) throws IOException {
    for (boolean staged = false; !staged; flush()) {
      writer.stage(controls);
      staged = writer.stage(chunk, true);
    }
  }

  private void flush() throws IOException {
    while (!writer.isFlushed()) {
      writer.flush(pipe);
    }
  }

  private void receive() throws IOException {
    while (pipe.hasBufferedInput()) {
      reader.read(pipe);
    }
  }

  private static final class TestChunk extends FramedChunk {
    TestChunk(byte[] metadata, ByteBuffer payload) {
      super(0, 1, 7, metadata.length, payload.capacity(), metadata);
      direct = payload;
    }
  }

  private static final class Sink implements FrameSink {
    final List<String> events = new ArrayList<>();
    long bytesRead;
    boolean skipNext;
    byte[] metadata;
    ByteBuffer payload;

    @Override
    public void bytesRead(long count) {
      bytesRead += count;
    }

    @Override
    public void control(FrameHeader header, ByteBuffer body) throws WireException {
      events.add(header.type + " " + Bodies.getText(body));
    }

    @Override
    public ByteBuffer chunkBegins(FrameHeader header) {
      events.add("begins " + header.argument);
      payload = skipNext ? null : ByteBuffer.allocate(header.total);
      skipNext = false;
      return payload;
    }

    @Override
    public void chunkEnded(byte[] whole) {
      events.add("ends");
      metadata = whole;
    }
  }
}
