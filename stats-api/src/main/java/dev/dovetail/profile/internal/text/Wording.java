package dev.dovetail.profile.internal.text;

import dev.dovetail.stats.internal.Quantities;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Figures as people read them, the same in every locale. */
public final class Wording {
  private static final MathContext DIGITS = new MathContext(3);

  private Wording() {}

  public static String bytes(double bytes) {
    return Quantities.bytes(bytes);
  }

  public static String seconds(double seconds) {
    return nanos(seconds * 1e9);
  }

  /** Returns three significant digits, since a measured wait is no more precise. */
  public static String nanos(double nanos) {
    return nanos == 0 || !Double.isFinite(nanos)
        ? "0 s"
        : Quantities.duration(BigDecimal.valueOf(nanos).round(DIGITS).doubleValue());
  }

  public static String percent(double share) {
    return Math.round(100 * share) + "%";
  }

  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Returns "rank 3" or "ranks 0-2, 5" for ranks in rising order. */
  public static String ranks(List<Integer> ranks) {
    List<String> runs = new ArrayList<>();
    int from = 0;
    for (int i = 0; i < ranks.size(); i++) {
      if (i + 1 == ranks.size() || ranks.get(i + 1) != ranks.get(i) + 1) {
        runs.add(ranks.get(from) + (i == from ? "" : "-" + ranks.get(i)));
        from = i + 1;
      }
    }
    return (ranks.size() == 1 ? "rank " : "ranks ") + String.join(", ", runs);
  }

  /** Returns a user's text on one line, with nothing in it that a terminal would act on. */
  public static String printable(String text) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      out.append(Character.isISOControl(c) ? "\\u%04x".formatted((int) c) : String.valueOf(c));
    }
    return out.toString();
  }
}
