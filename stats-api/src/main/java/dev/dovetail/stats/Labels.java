package dev.dovetail.stats;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The keys and values that tell the series of one statistic apart. Immutable, so any thread may use
 * it; the order in which they were given does not matter.
 *
 * <p>There are at most 16 keys, of ASCII letters, digits and underscores. A value is any text of at
 * most 4,096 characters. As in Prometheus, an empty value is the same as no label.
 */
public final class Labels implements Comparable<Labels> {
  private static final int MAX_LABELS = 16;

  private static final Labels NONE = new Labels(new String[0]);

  /** The series that takes the values of all label sets beyond the cap. */
  static final Labels OVERFLOW = of("overflow", "true");

  /** Key, value, key, value, in the order of the keys. */
  private final String[] pairs;

  private Labels(String[] pairs) {
    this.pairs = pairs;
  }

  public static Labels none() {
    return NONE;
  }

  public static Labels of(String key, String value) {
    return NONE.with(key, value);
  }

  public static Labels of(String key1, String value1, String key2, String value2) {
    return of(key1, value1).with(key2, value2);
  }

  /** These labels and one more, which replaces any with the same key. */
  public Labels with(String key, String value) {
    UserText.requireName("a label's key", key);
    if (!isKey(key)) {
      throw new IllegalArgumentException(
          "label key "
              + UserText.quote(key)
              + " must be ASCII letters, digits and underscores, and not start with a digit or __");
    }
    UserText.requireText("a label's value", value, UserText.MAX_TEXT_LENGTH);
    int at = 0;
    while (at < pairs.length && pairs[at].compareTo(key) < 0) {
      at += 2;
    }
    int after = at < pairs.length && pairs[at].equals(key) ? at + 2 : at;
    int added = value.isEmpty() ? 0 : 2;
    String[] next = Arrays.copyOf(pairs, at + added + pairs.length - after);
    if (next.length > 2 * MAX_LABELS) {
      throw new IllegalArgumentException("a series has at most " + MAX_LABELS + " labels");
    }
    System.arraycopy(pairs, after, next, at + added, pairs.length - after);
    if (added > 0) {
      next[at] = key;
      next[at + 1] = value;
    }
    return new Labels(next);
  }

  /** The labels in the order of their keys; unmodifiable. */
  public Map<String, String> asMap() {
    Map<String, String> map = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      map.put(pairs[i], pairs[i + 1]);
    }
    return Collections.unmodifiableMap(map);
  }

  /** Orders by keys and values, with whole numbers first and by size, so peer 2 precedes 10. */
  @Override
  public int compareTo(Labels other) {
    return Arrays.compare(pairs, other.pairs, Labels::compareTexts);
  }

  /** Not a pattern, since decoding a snapshot checks every key. */
  private static boolean isKey(String key) {
    for (int i = 0; i < key.length(); i++) {
      char c = key.charAt(i);
      if (!(c == '_'
          || (c >= 'a' && c <= 'z')
          || (c >= 'A' && c <= 'Z')
          || (i > 0 && c >= '0' && c <= '9'))) {
        return false;
      }
    }
    return !key.startsWith("__");
  }

  private static int compareTexts(String a, String b) {
    if (a.equals(b)) {
      return 0;
    }
    int byDigits = Integer.compare(digits(a), digits(b));
    return byDigits != 0 ? byDigits : a.compareTo(b);
  }

  private static int digits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return Integer.MAX_VALUE;
      }
    }
    return text.length();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Labels labels && Arrays.equals(pairs, labels.pairs);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(pairs);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",", "{", "}");
    asMap().forEach((key, value) -> text.add(key + "=" + UserText.quote(value)));
    return text.toString();
  }
}
