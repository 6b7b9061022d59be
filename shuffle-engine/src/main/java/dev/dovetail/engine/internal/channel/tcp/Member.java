package dev.dovetail.engine.internal.channel.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** This rank as its handshakes present it. */
record Member(
    int rank, int ranks, String jobId, @Nullable String token, Endpoint endpoint, int features) {

  byte[] jobDigest() {
    return Hmac.sha256(jobId.getBytes(UTF_8));
  }

  /** Mixes in the listener's secret, so that an eavesdropper cannot try out guesses at a token. */
  byte[] tokenKey(Endpoint listener) {
    return Hmac.of(secretKey(listener), token == null ? new byte[0] : token.getBytes(UTF_8));
  }

  static byte[] secretKey(Endpoint listener) {
    return listener.secret().getBytes(UTF_8);
  }

  @Override
  public String toString() {
    return "rank " + rank + " of job \"" + jobId + "\"";
  }
}
