package dev.dovetail.stats;

import java.util.Locale;
import java.util.Objects;

/** Limits on the text that users hand in, so that every export can carry it unchanged. */
final class UserText {
  static final int MAX_NAME_LENGTH = 200;
  static final int MAX_TEXT_LENGTH = 4096;

  private UserText() {}

  /** Accepts one short line that is not blank. */
  static String requireName(String what, String name) {
    requireText(what, name, MAX_NAME_LENGTH);
    if (name.isBlank()) {
      throw new IllegalArgumentException(what + " is blank");
    }
    for (int i = 0; i < name.length(); i++) {
      if (Character.isISOControl(name.charAt(i))) {
        throw new IllegalArgumentException(what + " " + quote(name) + " has a control character");
      }
    }
    return name;
  }

  /** Accepts any text of bounded length that UTF-8 can encode. */
  static void requireText(String what, String text, int maxLength) {
    Objects.requireNonNull(text, what);
    if (text.length() > maxLength) {
      throw new IllegalArgumentException(
          what + " has " + text.length() + " characters; the limit is " + maxLength);
    }
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        throw new IllegalArgumentException(what + " has half a surrogate pair at index " + i);
      }
      i += Character.charCount(codePoint);
    }
  }

  /** Quotes text so that it stays on one line and holds no terminal control codes. */
  static String quote(String text) {
    StringBuilder out = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        out.append('\\').append(c);
      } else if (Character.isISOControl(c)) {
        out.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        out.append(c);
      }
    }
    return out.append('"').toString();
  }
}
