package dev.dovetail.engine.internal.channel.tcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;

/** The handshake of the higher rank of a pair, which opens the connection. */
final class DialerHandshake extends Handshake {
  private final Member self;
  private boolean challenged;

  DialerHandshake(Member self, Endpoint listener, RandomGenerator random) {
    super(self, listener);
    this.self = self;
    byte[] host = self.endpoint().host().getBytes(ISO_8859_1);
    byte[] hello =
        ByteBuffer.allocate(HELLO_BYTES_BEFORE_HOST + host.length)
            .put(self.jobDigest())
            .putLong(listener.incarnation())
            .putInt(self.rank())
            .putInt(self.ranks())
            .put((byte) self.features())
            .put(nonce(random))
            .put(host)
            .array();
    addToTranscript(hello);
    send(hello);
    expect(NONCE_BYTES, NONCE_BYTES);
  }

  /** Tells whether the proof is out, so that the listener may already count on this connection. */
  boolean isCommitted() {
    return challenged;
  }

  @Override
  void receive(ByteBuffer body) {
    if (challenged) {
      receiveResult(body);
      return;
    }
    challenged = true;
    addToTranscript(take(body, NONCE_BYTES));
    byte[] proofs = proofs();
    addToTranscript(proofs);
    send(proofs);
    expect(RESULT_BYTES_BEFORE_PROOFS + PROOFS_BYTES, RESULT_BYTES_BEFORE_PROOFS + PROOFS_BYTES);
  }

  private void receiveResult(ByteBuffer body) {
    byte result = body.get(0);
    int ranks = body.getInt(1);
    peerFeatures = body.get(1 + Integer.BYTES);
    addToTranscript(take(body, RESULT_BYTES_BEFORE_PROOFS));
    byte[] proofs = take(body, PROOFS_BYTES);
    if (!provesSecret(proofs)) {
      end(State.DROPPED, "does not know the secret in that entry");
    } else if (result == OTHER_TOKEN || !provesToken(proofs)) {
      end(State.MISMATCHED, otherToken());
    } else if (result == OTHER_RANK_COUNT) {
      end(State.MISMATCHED, otherRankCount(ranks, self.ranks()));
    } else if (result == ACCEPTED) {
      end(State.ESTABLISHED, "");
    } else {
      end(State.DROPPED, "is already connected to another rank " + self.rank());
    }
  }
}
