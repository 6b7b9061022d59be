package dev.dovetail.profile.page.internal;

import dev.dovetail.profile.internal.text.Wording;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;

/** A histogram of sizes, with one bar for each power of two that occurs. */
final class SizeChart {
  private static final int BAR_PIXELS = 180;

  private SizeChart() {}

  /** Takes counts by the power of two that bounds each bucket from above. */
  static void draw(Html html, String heading, SortedMap<Long, Long> counts) {
    if (counts.isEmpty()) {
      return;
    }
    long most = Collections.max(counts.values());
    html.open("div").element("h3", heading).open("table", "class", "sizes");
    for (Map.Entry<Long, Long> bucket : counts.entrySet()) {
      long bound = bucket.getKey();
      long count = bucket.getValue();
      long width = (long) Math.ceil((double) BAR_PIXELS * count / most);
      String from = bound == 1 ? "0 B" : "> " + Wording.bytes(bound / 2.0);
      html.open("tr").element("td", from + " to " + Wording.bytes((double) bound));
      html.element("td", Wording.number(count)).open("td", "class", "text");
      html.element("span", "", "class", "bar", "style", "width:" + width + "px").close().close();
    }
    html.close().close();
  }
}
