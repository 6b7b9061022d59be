package dev.dovetail.engine.internal.channel.tcp;

import static dev.dovetail.engine.internal.channel.tcp.Handshake.State.DROPPED;
import static dev.dovetail.engine.internal.channel.tcp.Handshake.State.ESTABLISHED;
import static dev.dovetail.engine.internal.channel.tcp.Handshake.State.MISMATCHED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.SplittableRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class HandshakeTest {
  private static final Endpoint LISTENING = endpoint(1, "the-secret");
  private static final Member LISTENER = new Member(0, 3, "job", "the-token", LISTENING, 0);

  private final SplittableRandom random = new SplittableRandom(5);
  private final ByteArrayOutputStream wire = new ByteArrayOutputStream();
  private ListenerHandshake listener = new ListenerHandshake(LISTENER, rank -> true, random);

  @Test
  void twoRanksOfAJobAgreeByteByByteAndSendNoSecret() {
    DialerHandshake dialer = converse(rightDialer(), -1);
    assertThat(dialer.state()).isEqualTo(ESTABLISHED);
    assertThat(listener.state()).isEqualTo(ESTABLISHED);
    assertThat(listener.peer()).isEqualTo(2);
    assertThat(listener.peerHost()).isEqualTo("host-b");
    assertThat(dialer.input().remaining() + listener.input().remaining()).isZero();
    assertThat(wire.toString(ISO_8859_1)).doesNotContain("the-secret", "the-token");
  }

  @Test
  void aRankWithAnotherTokenOrNoneIsToldSo() {
    for (String token : new String[] {"wrong", null}) {
      listener = new ListenerHandshake(LISTENER, rank -> true, random);
      DialerHandshake dialer = converse(dialer(2, 3, "job", token, LISTENING), -1);
      assertThat(listener.state()).isEqualTo(MISMATCHED);
      assertThat(dialer.state()).isEqualTo(MISMATCHED);
      assertThat(dialer.problem()).contains("another token");
    }
  }

  @Test
  void ranksThatDisagreeOnTheirNumberSayHow() {
    assertThat(converse(dialer(4, 5, "job", "the-token", LISTENING), -1).problem())
        .isEqualTo("was started as one of 3 ranks, and this rank as one of 5");
    assertThat(listener.state()).isEqualTo(MISMATCHED);
  }

  @Test
  void anotherJobAnEarlierRunAndOneWithoutTheSecretGetNoProof() {
    for (DialerHandshake dialer :
        new DialerHandshake[] {
          dialer(2, 3, "other", "the-token", LISTENING),
          dialer(2, 3, "job", "the-token", endpoint(9, "the-secret")),
          dialer(2, 3, "job", "the-token", endpoint(1, "a-guess")),
          dialer(0, 3, "job", "the-token", LISTENING)
        }) {
      listener = new ListenerHandshake(LISTENER, rank -> true, random);
      assertThat(converse(dialer, -1).state()).isEqualTo(Handshake.State.RUNNING);
      assertThat(listener.state()).isEqualTo(DROPPED);
    }
  }

  @Test
  void aRankThatIsAlreadyConnectedCannotComeTwice() {
    listener = new ListenerHandshake(LISTENER, rank -> false, random);
    assertThat(converse(rightDialer(), -1).problem()).contains("already connected");
    assertThat(listener.state()).isEqualTo(DROPPED);
  }

  @Test
  void aRecordedHandshakeCannotBeReplayedToEitherEnd() {
    ByteArrayOutputStream[] said = {new ByteArrayOutputStream(), new ByteArrayOutputStream()};
    Handshake[] ends = {rightDialer(), listener};
    for (int turn = 0; turn < 4; turn++) {
      ByteBuffer output = ends[turn % 2].output();
      byte[] message = Handshake.take(output, output.remaining());
      said[turn % 2].writeBytes(message);
      feed(ends[1 - turn % 2], message);
    }
    assertThat(ends[0].state()).isEqualTo(ESTABLISHED);
    assertThat(feed(new ListenerHandshake(LISTENER, rank -> true, random), said[0].toByteArray()))
        .isEqualTo(DROPPED);
    assertThat(feed(rightDialer(), said[1].toByteArray())).isEqualTo(DROPPED);
  }

  @Test
  void noByteCanBeChangedOnTheWayUnnoticed() {
    converse(rightDialer(), -1);
    int length = wire.size();
    assertThat(length).isGreaterThan(200);
    for (int position = 0; position < length; position++) {
      wire.reset();
      listener = new ListenerHandshake(LISTENER, rank -> true, random);
      assertThat(converse(rightDialer(), position).state())
          .as("byte %d", position)
          .isNotEqualTo(ESTABLISHED);
    }
  }

  @Test
  void aHugeDeclaredLengthIsRefusedFromTheHeaderAlone() {
    assertThat(feed(listener, header(Integer.MAX_VALUE, 0).array())).isEqualTo(DROPPED);
    assertThat(listener.problem()).contains("2147483647 bytes");
  }

  @Test
  void randomBodiesBehindValidHeadersNeverThrowNorGetIn() {
    int[] lengths = {-1, 0, 16, 64, 65, 69, 319, 320};
    for (int round = 0; round < 2000; round++) {
      Handshake end =
          round % 2 == 0 ? rightDialer() : new ListenerHandshake(LISTENER, rank -> true, random);
      while (end.state() == Handshake.State.RUNNING) {
        int length = lengths[random.nextInt(lengths.length)];
        byte[] body = new byte[Math.max(length, 0)];
        random.nextBytes(body);
        feed(end, header(length, body.length).put(body).array());
      }
      assertThat(end.state()).isEqualTo(DROPPED);
    }
  }

  @Test
  void theHmacIsTheJdks() throws GeneralSecurityException {
    Mac jdk = Mac.getInstance("HmacSHA256");
    for (int length = 1; length < 200; length++) {
      byte[] key = new byte[length];
      byte[] message = new byte[random.nextInt(200)];
      random.nextBytes(key);
      random.nextBytes(message);
      jdk.init(new SecretKeySpec(key, "HmacSHA256"));
      assertThat(Hmac.of(key, message)).isEqualTo(jdk.doFinal(message));
    }
  }

  @Test
  void anEntryOfTheFirstFormatStillReads() throws IOException {
    try (var sample = HandshakeTest.class.getResourceAsStream("entry-1.txt")) {
      String entry = new String(sample.readAllBytes(), ISO_8859_1).strip();
      Endpoint endpoint = Endpoint.parse(entry).orElseThrow();
      assertThat(endpoint).hasToString("host-a:7000");
      assertThat(endpoint.entry()).isEqualTo(entry);
      assertThat(Endpoint.parse(entry.replace("dovetail/1", "dovetail/2"))).isEmpty();
      assertThat(Endpoint.parse(entry.replace("7000", "70000"))).isEmpty();
    }
  }

  /** Carries the bytes one at a time, and changes a bit of the one at {@code damaged}. */
  private DialerHandshake converse(DialerHandshake dialer, int damaged) {
    while (dialer.output().hasRemaining() || listener.output().hasRemaining()) {
      boolean fromDialer = dialer.output().hasRemaining();
      int next = (fromDialer ? dialer : listener).output().get();
      next ^= wire.size() == damaged ? 1 << random.nextInt(8) : 0;
      wire.write(next);
      feed(fromDialer ? listener : dialer, new byte[] {(byte) next});
    }
    return dialer;
  }

  private static Handshake.State feed(Handshake end, byte[] bytes) {
    for (int i = 0; i < bytes.length && end.state() == Handshake.State.RUNNING; i++) {
      end.input().put(bytes[i]);
      end.advance();
    }
    return end.state();
  }

  private static ByteBuffer header(int declared, int room) {
    return ByteBuffer.allocate(Handshake.HEADER_BYTES + room)
        .putInt(Handshake.MAGIC)
        .putShort(Handshake.VERSION)
        .putInt(declared);
  }

  private DialerHandshake rightDialer() {
    return dialer(2, 3, "job", "the-token", LISTENING);
  }

  private DialerHandshake dialer(int rank, int ranks, String job, String token, Endpoint target) {
    return new DialerHandshake(
        new Member(rank, ranks, job, token, endpoint(2, "its-own"), 0), target, random);
  }

  private static Endpoint endpoint(long incarnation, String secret) {
    return new Endpoint("host-b", 7000, false, "stack", incarnation, secret, 0);
  }
}
