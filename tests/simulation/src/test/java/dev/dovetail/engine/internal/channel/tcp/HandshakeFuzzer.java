package dev.dovetail.engine.internal.channel.tcp;

import dev.dovetail.simulation.fuzz.Allocation;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;

/**
 * No bytes make either end of the handshake throw, or get past it without the proofs.
 *
 * <p>The input is read twice: as all that a stranger sends to each end, and as damage to a
 * conversation of two real ends, so that the later messages are reached despite their proofs.
 */
public final class HandshakeFuzzer {
  private static final Endpoint LISTENING = endpoint(1, "the-secret");
  private static final int LONGEST_MESSAGE = 512;

  private HandshakeFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Allocation.bounded(
        input,
        () -> {
          // These ends draw other nonces than the samples were made with, so a replay must fail.
          for (Handshake end : List.of(listener(2), dialer(2))) {
            feed(end, ByteBuffer.wrap(input));
            require(end.state() != Handshake.State.ESTABLISHED, "a stranger got in");
          }
          converse(input, new ByteArrayOutputStream(), new ByteArrayOutputStream());
        });
  }

  /** Returns what each end of a good conversation sends, and damage that changes nothing. */
  public static List<byte[]> samples() {
    ByteArrayOutputStream fromDialer = new ByteArrayOutputStream();
    ByteArrayOutputStream fromListener = new ByteArrayOutputStream();
    converse(new byte[0], fromDialer, fromListener);
    byte[] harmless = new byte[fromDialer.size() + fromListener.size()];
    return List.of(fromDialer.toByteArray(), fromListener.toByteArray(), harmless);
  }

  private static void converse(
      byte[] damage, ByteArrayOutputStream fromDialer, ByteArrayOutputStream fromListener) {
    Handshake dialer = dialer(1);
    Handshake listener = listener(1);
    ByteBuffer mask = ByteBuffer.wrap(damage);
    boolean damaged = false;
    for (int round = 0; round < 2; round++) {
      damaged |= carry(dialer, listener, mask, fromDialer);
      damaged |= carry(listener, dialer, mask, fromListener);
    }
    require(
        damaged != (dialer.state() == Handshake.State.ESTABLISHED),
        "a conversation ended " + dialer.state() + (damaged ? " despite damage" : " undamaged"));
  }

  private static boolean carry(
      Handshake from, Handshake to, ByteBuffer mask, ByteArrayOutputStream record) {
    byte[] bytes = Handshake.take(from.output(), from.output().remaining());
    record.writeBytes(bytes);
    boolean damaged = false;
    for (int i = 0; i < bytes.length && mask.hasRemaining(); i++) {
      byte flips = mask.get();
      bytes[i] ^= flips;
      damaged |= flips != 0;
    }
    feed(to, ByteBuffer.wrap(bytes));
    return damaged;
  }

  private static void feed(Handshake end, ByteBuffer bytes) {
    while (end.state() == Handshake.State.RUNNING && bytes.hasRemaining()) {
      require(end.input().capacity() <= LONGEST_MESSAGE, "it believed a length");
      end.input().put(bytes.get());
      end.advance();
    }
  }

  private static Handshake listener(long seed) {
    Member self = new Member(0, 3, "job", "the-token", LISTENING, 0);
    return new ListenerHandshake(self, rank -> true, new SplittableRandom(seed));
  }

  private static Handshake dialer(long seed) {
    Member self = new Member(2, 3, "job", "the-token", endpoint(2, "another"), 0);
    return new DialerHandshake(self, LISTENING, new SplittableRandom(-seed));
  }

  private static Endpoint endpoint(long incarnation, String secret) {
    return new Endpoint("host", 7000, false, "stack", incarnation, secret, 0);
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new AssertionError(otherwise);
    }
  }
}
