package dev.dovetail.engine.internal.channel.tcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.dovetail.engine.internal.config.Hosts;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;

/** The handshake of the lower rank of a pair, which accepts the connection. */
final class ListenerHandshake extends Handshake {
  private final Member self;
  private final IntPredicate isMissing;
  private final RandomGenerator random;
  private boolean helloReceived;
  private int peer;
  private int peerRanks;
  private String peerHost = "";

  ListenerHandshake(Member self, IntPredicate isMissing, RandomGenerator random) {
    super(self, self.endpoint());
    this.self = self;
    this.isMissing = isMissing;
    this.random = random;
    expect(HELLO_BYTES_BEFORE_HOST + 1, HELLO_BYTES_BEFORE_HOST + MAX_HOST_BYTES);
  }

  /** Tells whether the dialer has named this job and this incarnation. */
  boolean hasValidHello() {
    return helloReceived;
  }

  int peer() {
    return peer;
  }

  String peerHost() {
    return peerHost;
  }

  @Override
  void receive(ByteBuffer body) {
    if (helloReceived) {
      receiveProofs(take(body, PROOFS_BYTES));
    } else {
      receiveHello(body);
    }
  }

  private void receiveHello(ByteBuffer body) {
    addToTranscript(take(body.duplicate(), body.remaining()));
    byte[] job = take(body, Hmac.BYTES);
    long incarnation = body.getLong();
    peer = body.getInt();
    peerRanks = body.getInt();
    peerFeatures = body.get();
    body.position(HELLO_BYTES_BEFORE_HOST);
    peerHost = new String(take(body, body.remaining()), ISO_8859_1);
    if (!MessageDigest.isEqual(job, self.jobDigest())) {
      end(State.DROPPED, "belongs to another job");
    } else if (incarnation != self.endpoint().incarnation()) {
      end(State.DROPPED, "is looking for an earlier run");
    } else if (peer <= self.rank() || peer >= peerRanks || !Hosts.isValid(peerHost)) {
      end(State.DROPPED, "gave an impossible rank or host");
    } else {
      helloReceived = true;
      byte[] challenge = nonce(random);
      addToTranscript(challenge);
      send(challenge);
      expect(PROOFS_BYTES, PROOFS_BYTES);
    }
  }

  private void receiveProofs(byte[] proofs) {
    if (!provesSecret(proofs)) {
      end(State.DROPPED, "does not know this rank's secret");
    } else if (!provesToken(proofs)) {
      answer(proofs, OTHER_TOKEN);
      end(State.MISMATCHED, otherToken());
    } else if (peerRanks != self.ranks()) {
      answer(proofs, OTHER_RANK_COUNT);
      end(State.MISMATCHED, otherRankCount(peerRanks, self.ranks()));
    } else if (!isMissing.test(peer)) {
      answer(proofs, RANK_TAKEN);
      end(State.DROPPED, "claims a rank that is already connected");
    } else {
      answer(proofs, ACCEPTED);
      end(State.ESTABLISHED, "");
    }
  }

  private void answer(byte[] theirProofs, byte result) {
    byte[] head =
        ByteBuffer.allocate(RESULT_BYTES_BEFORE_PROOFS)
            .put(result)
            .putInt(self.ranks())
            .put((byte) self.features())
            .array();
    addToTranscript(theirProofs);
    addToTranscript(head);
    byte[] proofs = proofs();
    if (result == OTHER_TOKEN) {
      // One who lacks the token gets nothing against which to try out guesses.
      Arrays.fill(proofs, Hmac.BYTES, PROOFS_BYTES, (byte) 0);
    }
    send(ByteBuffer.allocate(head.length + proofs.length).put(head).put(proofs).array());
  }
}
