package dev.dovetail.table.internal.row;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Compares column names as people do, and shows users' text inside one-line messages. */
public final class Names {
  private static final int SHOWN_NAMES = 50;
  private static final int SHOWN_CHARACTERS = 80;

  private Names() {}

  /** Returns a form that ignores letter case, stray spaces and Unicode spelling. */
  public static String loose(String name) {
    // Loading the normalizer's tables would delay the start of every rank.
    boolean ascii = name.chars().allMatch(c -> c < 128);
    String normal = ascii ? name : Normalizer.normalize(name, Normalizer.Form.NFKC);
    var loose = new StringBuilder();
    for (int i = 0; i < normal.length(); i++) {
      char c = normal.charAt(i);
      if (!Character.isWhitespace(c) && Character.getType(c) != Character.FORMAT) {
        loose.append(c);
      }
    }
    return loose.toString().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  /** Returns the text in quotes, cut short, with control characters made visible. */
  public static String show(String text) {
    var shown = new StringBuilder("\"");
    text.codePoints()
        .limit(SHOWN_CHARACTERS)
        .forEach(
            c -> {
              switch (c) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> shown.appendCodePoint(Character.isISOControl(c) ? '?' : c);
              }
            });
    boolean cut = text.codePointCount(0, text.length()) > SHOWN_CHARACTERS;
    return shown.append(cut ? "...\"" : "\"").toString();
  }

  /** Returns the names for a message; of very many, the first ones. */
  public static String show(List<String> names) {
    String first =
        names.stream().limit(SHOWN_NAMES).map(Names::show).collect(Collectors.joining(", "));
    int more = names.size() - SHOWN_NAMES;
    return more > 0 ? first + " and " + more + " more" : first;
  }

  /** Returns, for example, "1 cell" or "3 cells". */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
