package dev.dovetail.engine.internal.channel.tcp;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * HMAC-SHA256 (RFC 2104) over the JDK's digest. {@code javax.crypto.Mac} gives the same bytes, but
 * its first use loads the security providers before it and their policy, which every rank would pay
 * for at start.
 */
final class Hmac {
  static final int BYTES = 32;
  private static final int BLOCK_BYTES = 64;

  private Hmac() {}

  static byte[] of(byte[] key, byte[] message) {
    byte[] block = Arrays.copyOf(key.length > BLOCK_BYTES ? sha256(key) : key, BLOCK_BYTES);
    return sha256(masked(block, 0x5c), sha256(masked(block, 0x36), message));
  }

  static byte[] sha256(byte[]... parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (byte[] part : parts) {
        digest.update(part);
      }
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }

  private static byte[] masked(byte[] block, int mask) {
    byte[] masked = new byte[block.length];
    for (int i = 0; i < block.length; i++) {
      masked[i] = (byte) (block[i] ^ mask);
    }
    return masked;
  }
}
