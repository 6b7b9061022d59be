package dev.dovetail.simulation.fuzz;

import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.profile.Failure;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes input for {@link FrameFuzzer} in which the peers keep to the protocol. */
final class FrameScript {
  private final ByteBuffer out = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);
  private int epoch;

  private FrameScript() {
    for (int peer = 1; peer <= 2; peer++) {
      frame(peer, FrameType.EPOCH, 0, 0, 1024, body -> {});
      for (int i = 0; i < 4; i++) {
        frame(peer, FrameType.PONG, 0, 0, 0, body -> body.putLong(0).putLong(0));
      }
    }
  }

  /** Returns a shuffle, a collective, messages, a cancel and a reset; the last also an abort. */
  static List<byte[]> samples() {
    return List.of(
        new FrameScript().shuffle().bytes(),
        new FrameScript().allReduce().bytes(),
        new FrameScript().messages().reset().messages().bytes(),
        new FrameScript().cancel().abort().bytes());
  }

  private FrameScript shuffle() {
    call(0).call(10).call(8).frame(1, FrameType.GRANT, 0, 0, 0, body -> {});
    for (int peer = 1; peer <= 2; peer++) {
      open(peer, "a", OperationKind.SHUFFLE, 3, "round-robin");
      frame(peer, FrameType.CHUNK, 1, 0, 8, body -> body.putInt(1));
      frame(peer, FrameType.MORE, 1, 0, 8, body -> body.putInt(2));
      frame(peer, FrameType.FINISH, 1, 0, 0, body -> body.putLong(1).putLong(8).putLong(0));
    }
    return call(9);
  }

  private FrameScript allReduce() {
    for (int peer = 1; peer <= 2; peer++) {
      frame(peer, FrameType.CREDIT, 0, 0, 1000, body -> {});
      open(peer, "d", OperationKind.ALL_REDUCE, 1, "SUM of 1 longs");
      frame(peer, FrameType.CHUNK, 1, 0, 8, body -> body.putLong(5));
      frame(peer, FrameType.FINISH, 1, 0, 0, body -> body.putLong(1).putLong(8).putLong(0));
    }
    return call(3);
  }

  private FrameScript messages() {
    frame(1, FrameType.OFFER, 0, 0, 30_000, body -> {})
        .frame(1, FrameType.DECLINE, 0, 0, 0, body -> {});
    frame(1, FrameType.CHUNK, 0, 0, 4, body -> body.putInt(1)).call(4).call(5);
    frame(2, FrameType.PING, 0, 1, 0, body -> body.putLong(0));
    return frame(
        2,
        FrameType.NOTE,
        0,
        0,
        0,
        body -> Stream.of("k", "v").forEach(text -> Bodies.putText(body, text)));
  }

  private FrameScript reset() {
    call(6);
    epoch++;
    return frame(1, FrameType.EPOCH, 0, 0, 512, body -> {})
        .frame(2, FrameType.EPOCH, 0, 0, 512, body -> {});
  }

  private FrameScript cancel() {
    call(1).open(1, "b", OperationKind.BARRIER, 1, "").call(7);
    frame(1, FrameType.ABORT, 1, 0, 0, failure(Failure.Kind.CANCELLED));
    out.put((byte) (FrameFuzzer.PAUSE | 20 << 2));
    return frame(2, FrameType.ACK, 1, 0, 0, body -> {});
  }

  private FrameScript abort() {
    frame(1, FrameType.ABORT, 0, 0, 0, failure(Failure.Kind.ABORTED));
    frame(1, FrameType.DECIDED, 0, 0, 0, failure(Failure.Kind.ABORTED));
    return frame(1, FrameType.BYE, 0, 0, 0, failure(Failure.Kind.ABORTED));
  }

  private static Consumer<ByteBuffer> failure(Failure.Kind kind) {
    return body -> Bodies.putFailure(body, Failure.of(kind, 1, "no"));
  }

  private FrameScript open(
      int peer, String name, OperationKind kind, int partitions, String detail) {
    return frame(
        peer,
        FrameType.OPEN,
        1,
        3,
        0,
        body -> {
          Bodies.putText(body.putLong(0), name);
          Bodies.putText(body.put((byte) kind.code()).putInt(partitions), detail);
        });
  }

  private FrameScript call(int which) {
    out.put((byte) (FrameFuzzer.CALL | which << 2));
    return this;
  }

  private FrameScript frame(
      int peer, FrameType type, int operation, int argument, int total, Consumer<ByteBuffer> body) {
    int at = out.put((byte) (FrameFuzzer.FRAME | (peer - 1) << 2)).position();
    out.put((byte) (List.of(FrameType.values()).indexOf(type) + 1))
        .put((byte) 1)
        .putShort((short) 0);
    out.putInt(0).putInt(epoch).putInt(operation).putInt(0).putInt(argument).putInt(total);
    body.accept(out);
    out.putInt(at + 4, out.position() - at - FrameFuzzer.HEAD_BYTES);
    return this;
  }

  private byte[] bytes() {
    return Arrays.copyOf(out.array(), out.position());
  }
}
