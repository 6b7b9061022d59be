package dev.dovetail.profile.internal.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Shows that an update comes from a holder of the token, without sending that. The header is the
 * body's SHA-256, a dot, and an HMAC of its length and that digest, so the body of an
 * unauthenticated request is never read.
 */
public final class UpdateProof {
  public static final String HEADER = "Dovetail-Proof";
  private static final String HMAC = "HmacSHA256";

  private final @Nullable String token;

  /** Without a token it proves nothing, and accepts any header. */
  public UpdateProof(@Nullable String token) {
    this.token = token;
  }

  public String of(byte[] body) {
    return token == null ? "none" : sign(token, body.length, digest(body));
  }

  public boolean admits(String header, long length) {
    return token == null
        || MessageDigest.isEqual(
            header.getBytes(UTF_8), sign(token, length, header.split("\\.", 2)[0]).getBytes(UTF_8));
  }

  /** Returns whether a body is the one that an admitted header is for. */
  public boolean matches(String header, byte[] body) {
    return token == null || header.startsWith(digest(body) + ".");
  }

  private static String digest(byte[] body) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(body));
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }

  private static String sign(String token, long length, String digest) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(token.getBytes(UTF_8), HMAC));
      return digest
          + "."
          + HexFormat.of().formatHex(mac.doFinal((length + " " + digest).getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JVM has " + HMAC, e);
    }
  }
}
