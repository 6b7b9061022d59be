package dev.dovetail.engine.internal.channel.tcp;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * One end of the handshake, as a state machine that knows no socket and no clock. Its driver sends
 * all of {@link #output}, fills {@link #input}, calls {@link #advance} and starts over. The input
 * never has room for a byte beyond the handshake.
 *
 * <pre>
 * every message  magic (4) | version (2) | length of the body (4) | body, all big-endian
 *
 * dialer    HELLO      SHA-256 of the job id (32) | listener's incarnation (8) | dialer's rank (4)
 *                      | rank count (4) | features (1) | nonce (16) | dialer's host (1 to 255)
 * listener  CHALLENGE  nonce (16)
 * dialer    PROOF      proof of the secret (32) | proof of the token (32)
 * listener  RESULT     result (1) | rank count (4) | features (1) | proof of the secret (32)
 *                      | proof of the token (32)
 * </pre>
 *
 * A proof is an HMAC of every earlier body and of what precedes the proofs in its own, so it cannot
 * be replayed or reflected. The listener proves nothing until the dialer has proved the secret.
 * There are two proofs so that a rank with the wrong token can be told so, and a stranger nothing.
 */
abstract sealed class Handshake permits DialerHandshake, ListenerHandshake {
  static final int MAGIC = 0x4456_544c;
  static final short VERSION = 4;
  static final int HEADER_BYTES = 10;
  static final int NONCE_BYTES = 16;
  static final int HELLO_BYTES_BEFORE_HOST = Hmac.BYTES + 8 + 4 + 4 + 1 + NONCE_BYTES;
  static final int MAX_HOST_BYTES = 255;
  static final int PROOFS_BYTES = 2 * Hmac.BYTES;
  static final int RESULT_BYTES_BEFORE_PROOFS = 1 + 4 + 1;

  static final byte ACCEPTED = 1;
  static final byte OTHER_TOKEN = 2;
  static final byte OTHER_RANK_COUNT = 3;
  static final byte RANK_TAKEN = 4;

  enum State {
    RUNNING,
    ESTABLISHED,
    /** The other end is no rank of this job, or not one that is wanted now. */
    DROPPED,
    /** The other end has read this job's rendezvous, but the two are set up differently. */
    MISMATCHED
  }

  /** What the other end asks of the link. */
  int peerFeatures;

  private final byte[] secretKey;
  private final byte[] tokenKey;
  private byte[] transcript = new byte[0];
  private ByteBuffer input = ByteBuffer.allocate(0);
  private ByteBuffer output = ByteBuffer.allocate(0);
  private boolean inHeader;
  private int leastBytes;
  private int mostBytes;
  private State state = State.RUNNING;
  private String problem = "";

  Handshake(Member self, Endpoint listener) {
    secretKey = Member.secretKey(listener);
    tokenKey = self.tokenKey(listener);
  }

  /** Returns the bytes to send. The last of them may still be here when the state is final. */
  final ByteBuffer output() {
    return output;
  }

  final ByteBuffer input() {
    return input;
  }

  final State state() {
    return state;
  }

  /** Says why the handshake failed, as a clause whose subject is the other end. */
  final String problem() {
    return problem;
  }

  /** Acts on the input if it is full. No input makes this throw. */
  final void advance() {
    if (state != State.RUNNING || input.hasRemaining()) {
      return;
    }
    ByteBuffer full = input.flip();
    input = ByteBuffer.allocate(0);
    if (!inHeader) {
      receive(full);
      return;
    }
    int magic = full.getInt();
    short version = full.getShort();
    int length = full.getInt();
    if (magic != MAGIC) {
      end(State.DROPPED, "does not speak Dovetail's protocol");
    } else if (version != VERSION) {
      end(State.DROPPED, "speaks version " + version + " of the protocol, not " + VERSION);
    } else if (length < leastBytes || length > mostBytes) {
      end(State.DROPPED, "declared a message of " + Integer.toUnsignedString(length) + " bytes");
    } else {
      inHeader = false;
      input = ByteBuffer.allocate(length);
    }
  }

  /** Takes a body of a length that was expected, and either expects another or ends. */
  abstract void receive(ByteBuffer body);

  final void expect(int leastBytes, int mostBytes) {
    this.leastBytes = leastBytes;
    this.mostBytes = mostBytes;
    inHeader = true;
    input = ByteBuffer.allocate(HEADER_BYTES);
  }

  final void send(byte[] body) {
    output = ByteBuffer.allocate(HEADER_BYTES + body.length);
    output.putInt(MAGIC).putShort(VERSION).putInt(body.length).put(body).flip();
  }

  final void end(State state, String problem) {
    this.state = state;
    this.problem = problem;
  }

  /** All later proofs cover these bytes. */
  final void addToTranscript(byte[] bytes) {
    transcript = Hmac.sha256(transcript, bytes);
  }

  final byte[] proofs() {
    return ByteBuffer.allocate(PROOFS_BYTES)
        .put(Hmac.of(secretKey, transcript))
        .put(Hmac.of(tokenKey, transcript))
        .array();
  }

  final boolean provesSecret(byte[] proofs) {
    return MessageDigest.isEqual(Hmac.of(secretKey, transcript), Arrays.copyOf(proofs, Hmac.BYTES));
  }

  final boolean provesToken(byte[] proofs) {
    return MessageDigest.isEqual(
        Hmac.of(tokenKey, transcript), Arrays.copyOfRange(proofs, Hmac.BYTES, PROOFS_BYTES));
  }

  static byte[] nonce(RandomGenerator random) {
    byte[] nonce = new byte[NONCE_BYTES];
    random.nextBytes(nonce);
    return nonce;
  }

  static byte[] take(ByteBuffer from, int length) {
    byte[] bytes = new byte[length];
    from.get(bytes);
    return bytes;
  }

  static String otherToken() {
    return "has another token: give all ranks the same DOVETAIL_TOKEN";
  }

  static String otherRankCount(int theirs, int ours) {
    return "was started as one of " + theirs + " ranks, and this rank as one of " + ours;
  }
}
