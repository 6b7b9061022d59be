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
  private final IntPredicate isVacant;
  private final RandomGenerator random;
  private boolean greeted;
  private int peer;
  private int peerRanks;
  private String peerHost = "";

  ListenerHandshake(Member self, IntPredicate isVacant, RandomGenerator random) {
    super(self, self.endpoint());
    this.self = self;
    this.isVacant = isVacant;
    this.random = random;
    expect(HELLO_BYTES_BEFORE_HOST + 1, HELLO_BYTES_BEFORE_HOST + MAX_HOST_BYTES);
  }

  /** Tells whether the dialer has named this job and this incarnation. */
  boolean isGreeted() {
    return greeted;
  }

  int peer() {
    return peer;
  }

  String peerHost() {
    return peerHost;
  }

  @Override
  void receive(ByteBuffer body) {
    if (greeted) {
      receiveProofs(take(body, PROOFS_BYTES));
    } else {
      receiveHello(body);
    }
  }

  private void receiveHello(ByteBuffer body) {
    witness(take(body.duplicate(), body.remaining()));
    byte[] job = take(body, Hmac.BYTES);
    long incarnation = body.getLong();
    peer = body.getInt();
    peerRanks = body.getInt();
    body.position(HELLO_BYTES_BEFORE_HOST);
    peerHost = new String(take(body, body.remaining()), ISO_8859_1);
    if (!MessageDigest.isEqual(job, self.jobDigest())) {
      end(State.DROPPED, "belongs to another job");
    } else if (incarnation != self.endpoint().incarnation()) {
      end(State.DROPPED, "is looking for an earlier run");
    } else if (peer <= self.rank() || peer >= peerRanks || !Hosts.isValid(peerHost)) {
      end(State.DROPPED, "gave an impossible rank or host");
    } else {
      greeted = true;
      byte[] challenge = nonce(random);
      witness(challenge);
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
    } else if (!isVacant.test(peer)) {
      answer(proofs, RANK_TAKEN);
      end(State.DROPPED, "claims a rank that is already connected");
    } else {
      answer(proofs, WELCOME);
      end(State.ESTABLISHED, "");
    }
  }

  private void answer(byte[] theirProofs, byte verdict) {
    byte[] head =
        ByteBuffer.allocate(VERDICT_BYTES_BEFORE_PROOFS).put(verdict).putInt(self.ranks()).array();
    witness(theirProofs);
    witness(head);
    byte[] proofs = proofs();
    if (verdict == OTHER_TOKEN) {
      // One who lacks the token gets nothing against which to try out guesses.
      Arrays.fill(proofs, Hmac.BYTES, PROOFS_BYTES, (byte) 0);
    }
    send(ByteBuffer.allocate(head.length + proofs.length).put(head).put(proofs).array());
  }
}
