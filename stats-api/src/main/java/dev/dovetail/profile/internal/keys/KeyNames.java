package dev.dovetail.profile.internal.keys;

import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes keys in the same way for every kind of table. */
public final class KeyNames {
  /** A longer value is cut. */
  public static final int MAX_TEXT = 60;

  private static final int MAX_KEY = 400;
  private static final Pattern BARE = Pattern.compile("(?!null$)[\\p{L}\\p{N}_.:/@+-]+");

  private KeyNames() {}

  /** Takes the key columns' names, and the value of each by its index. */
  public static String text(List<String> columns, IntFunction<String> values) {
    return cut(
        IntStream.range(0, columns.size())
            .mapToObj(key -> columns.get(key) + "=" + cut(values.apply(key), MAX_TEXT))
            .collect(Collectors.joining(", ")),
        MAX_KEY);
  }

  /** Quotes a string that could be mistaken for nothing, for null or for the text around it. */
  public static String quoted(String value) {
    return BARE.matcher(value).matches() ? value : '"' + value + '"';
  }

  private static String cut(String text, int codePoints) {
    return text.codePointCount(0, text.length()) <= codePoints
        ? text
        : text.substring(0, text.offsetByCodePoints(0, codePoints)) + "...";
  }
}
