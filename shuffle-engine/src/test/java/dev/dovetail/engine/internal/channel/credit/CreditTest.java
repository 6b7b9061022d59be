package dev.dovetail.engine.internal.channel.credit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.buffer.internal.Platform;
import dev.dovetail.buffer.internal.Tier;
import dev.dovetail.engine.internal.channel.frame.ControlQueue;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameReader;
import dev.dovetail.engine.internal.channel.frame.FrameSink;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.FrameWriter;
import dev.dovetail.engine.internal.channel.frame.FramedChunk;
import dev.dovetail.engine.internal.channel.frame.Pipe;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Both ends of one direction of a link, joined by their real frames. */
class CreditTest {
  private final Budget budget = Budget.of(16 << 20, OptionalInt.of(1 << 20), 9);
  private final int window = budget.windowBytes();
  private final Memory memory =
      new Memory(Statistics.create(), Platform.system(() -> {}), budget.limitBytes());
  private final Direction forward = new Direction();
  private final Direction back = new Direction();
  private final SendCredit sender = new SendCredit(forward.controls);
  private final ReceiveCredit receiver = new ReceiveCredit(memory, back.controls, budget);
  private final List<FrameType> frames = new ArrayList<>();

  @AfterEach
  void nothingStaysCharged() {
    receiver.revoke();
    assertThat(memory.usage().reservedBytes() + memory.usage().usedBytes()).isZero();
    memory.close();
  }

  @Test
  void standingCreditIsChargedBeforeItIsGivenAndToppedUpWhenHalfIsSpent() throws IOException {
    assertThat(give()).isTrue();
    assertThat(sender.standing()).isEqualTo(window).isEqualTo(memory.usage().reservedBytes());

    int chunks = 0;
    for (; !receiver.isDue(); chunks++) {
      give();
      send(chunk(4096));
      assertThat(sender.standing()).isEqualTo(receiver.standing());
    }
    assertThat(chunks).isEqualTo(window / 2 / Budget.charge(4096, 0) + 1);
    give();

    assertThat(frames).containsExactly(FrameType.CREDIT, FrameType.CREDIT);
    assertThat(sender.standing()).isEqualTo(window);
  }

  @Test
  void aChunkAboveTheStandingCreditWaitsForAGrantAndThatForMemory() throws IOException {
    give();
    FramedChunk large = chunk(1 << 20);
    long rest = budget.limitBytes() - window;
    assertThat(memory.tryCharge(Tier.SEND, rest)).isTrue();

    assertThat(sender.covers(large)).isFalse();
    forward.deliver();
    assertThat(give()).isFalse();
    assertThat(sender.isAwaitingGrant()).isTrue();
    memory.credit(rest);
    assertThat(give()).isTrue();
    send(large);

    assertThat(frames).containsExactly(FrameType.CREDIT, FrameType.OFFER, FrameType.GRANT);
    assertThat(sender.standing()).isEqualTo(window).isEqualTo(memory.usage().reservedBytes());
  }

  @Test
  void theGrantOfADroppedChunkIsReturned() throws IOException {
    give();
    assertThat(sender.covers(chunk(1 << 20))).isFalse();
    forward.deliver();
    give();
    assertThat(memory.usage().reservedBytes()).isEqualTo(window + Budget.charge(1 << 20, 0));

    assertThat(sender.covers(null)).isFalse();
    forward.deliver();

    assertThat(frames).endsWith(FrameType.GRANT, FrameType.DECLINE);
    assertThat(memory.usage().reservedBytes()).isEqualTo(window);
  }

  @Test
  void anEmptyChunkIsNotFree() throws IOException {
    give();
    send(chunk(0));

    assertThat(sender.standing()).isLessThan(window).isEqualTo(receiver.standing());
  }

  @Test
  void aPeerThatBreaksTheRulesIsRefused() throws IOException {
    FrameHeader header = new FrameHeader();
    header.total = 100;

    assertThatThrownBy(() -> receiver.spend(header, true)).hasMessageEndingWith("without credit");
    assertThatThrownBy(receiver::onDecline).hasMessageContaining("never made");
    assertThatThrownBy(sender::onGrant).hasMessageContaining("nobody asked");
    receiver.onOffer(header);
    assertThatThrownBy(() -> receiver.onOffer(header)).hasMessageContaining("a second offer");
    header.total = (1 << 20) + 1;
    assertThatThrownBy(() -> receiver.spend(header, true)).hasMessageContaining("agreed limit");
  }

  private boolean give() throws IOException {
    boolean given = receiver.give(false);
    back.deliver();
    return given;
  }

  private void send(FramedChunk chunk) throws IOException {
    assertThat(sender.covers(chunk)).isTrue();
    sender.spend(chunk);
    for (boolean staged = false; !staged; forward.deliver()) {
      staged = forward.writer.stage(chunk, false);
    }
  }

  private static FramedChunk chunk(int size) {
    return new FramedChunk(0, 1, 0, 0, size, new byte[size]);
  }

  private final class Direction implements FrameSink {
    final ControlQueue controls = new ControlQueue();
    final FrameWriter writer = new FrameWriter(ByteBuffer.allocate(64 << 10));
    private final FrameReader reader = new FrameReader(ByteBuffer.allocate(64 << 10), this);
    private final Pipe pipe = new Pipe(() -> Integer.MAX_VALUE, 2 << 20);

    void deliver() throws IOException {
      writer.stage(controls);
      while (!writer.isFlushed()) {
        writer.flush(pipe);
      }
      while (pipe.hasBufferedInput()) {
        reader.read(pipe);
      }
    }

    @Override
    public void control(FrameHeader header, ByteBuffer body) throws WireException {
      frames.add(header.type);
      switch (header.type) {
        case CREDIT -> sender.onCredit(header.total);
        case GRANT -> sender.onGrant();
        case OFFER -> receiver.onOffer(header);
        default -> receiver.onDecline();
      }
    }

    @Override
    public ByteBuffer chunkBegins(FrameHeader header) throws WireException {
      receiver.spend(header, true).release();
      return null;
    }

    @Override
    public void bytesRead(long count) {}

    @Override
    public void chunkEnded(byte[] metadata) {}
  }
}
