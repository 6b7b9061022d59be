package dev.dovetail.engine.internal.channel.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.profile.Failure;
import java.nio.ByteBuffer;
import java.util.OptionalInt;

/** The values that control frames carry. Each reader checks what it reads. */
public final class Bodies {
  /** The longest text, in UTF-8, that a frame carries. */
  public static final int MAX_TEXT_BYTES = 1800;

  private static final Failure.Kind[] KINDS = Failure.Kind.values();

  private Bodies() {}

  /** Cuts a text so that it travels unchanged, and all ranks hold the same. */
  public static String truncate(String text) {
    if (text.length() <= MAX_TEXT_BYTES && isAscii(text)) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    return bytes.length <= MAX_TEXT_BYTES
        ? new String(bytes, UTF_8)
        : new String(bytes, 0, MAX_TEXT_BYTES - 8, UTF_8) + "...";
  }

  public static Failure truncate(Failure failure) {
    return new Failure(failure.kind(), failure.rank(), truncate(failure.text()));
  }

  public static void putText(ByteBuffer body, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    int length = Math.min(bytes.length, MAX_TEXT_BYTES);
    body.putChar((char) length).put(bytes, 0, length);
  }

  public static String getText(ByteBuffer body) throws WireException {
    int length = require(body, Character.BYTES).getChar();
    if (length == 0) {
      return "";
    }
    require(body, length);
    byte[] bytes = new byte[length];
    body.get(bytes);
    return new String(bytes, UTF_8);
  }

  public static void putFailure(ByteBuffer body, Failure failure) {
    body.putInt(failure.rank().orElse(-1));
    putText(body, failure.kind().name());
    putText(body, failure.text());
  }

  public static Failure getFailure(ByteBuffer body, int ranks) throws WireException {
    int rank = require(body, Integer.BYTES).getInt();
    String name = getText(body);
    for (Failure.Kind kind : KINDS) {
      if (kind.name().equals(name) && rank >= -1 && rank < ranks) {
        OptionalInt culprit = rank < 0 ? OptionalInt.empty() : OptionalInt.of(rank);
        return new Failure(kind, culprit, getText(body));
      }
    }
    throw new WireException("a failure of unknown kind or rank");
  }

  /** Returns the body if it has that many bytes left. */
  public static ByteBuffer require(ByteBuffer body, int bytes) throws WireException {
    if (body.remaining() < bytes) {
      throw new WireException("a control frame that ends early");
    }
    return body;
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return false;
      }
    }
    return true;
  }
}
