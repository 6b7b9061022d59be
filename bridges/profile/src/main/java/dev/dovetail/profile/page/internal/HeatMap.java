package dev.dovetail.profile.page.internal;

import dev.dovetail.profile.internal.text.Wording;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/** A traffic matrix as a coloured table: figures while they fit, then colours alone. */
public final class HeatMap {
  private static final int MOST_WITH_FIGURES = 12;
  private static final int MOST_CELLS_A_SIDE = 64;
  private static final int DENSE_PIXELS = 640;

  private final long[][] cells;

  /** The rows and columns that hold a rank without a report. */
  private final BitSet missing = new BitSet();

  private final int group;
  private final int ranks;
  private final long most;
  private final String noun;
  private final IntFunction<String> labels;

  /** Takes the bytes between parties of another kind than ranks, such as executors. */
  public HeatMap(long[][] bytes, String noun, List<String> labels) {
    this(bytes, List.of(), noun, labels::get);
  }

  HeatMap(long[][] bytes, List<Integer> missingRanks) {
    this(bytes, missingRanks, "rank", Integer::toString);
  }

  private HeatMap(
      long[][] bytes, List<Integer> missingRanks, String noun, IntFunction<String> labels) {
    this.noun = noun;
    this.labels = labels;
    ranks = bytes.length;
    group = Math.max(1, (ranks + MOST_CELLS_A_SIDE - 1) / MOST_CELLS_A_SIDE);
    int side = (ranks + group - 1) / group;
    cells = new long[side][side];
    missingRanks.forEach(rank -> missing.set(rank / group));
    for (int from = 0; from < ranks; from++) {
      for (int to = 0; to < ranks; to++) {
        cells[from / group][to / group] += bytes[from][to];
      }
    }
    for (int from = 0; from < side; from++) {
      for (int to = 0; to < side; to++) {
        cells[from][to] /= (long) size(from) * size(to);
      }
    }
    most = Arrays.stream(cells).flatMapToLong(Arrays::stream).max().orElse(0);
  }

  public void draw(Html html, Set<Integer> blamed) {
    int side = cells.length;
    boolean dense = side > MOST_WITH_FIGURES;
    int pixels = Math.min(26, DENSE_PIXELS / Math.max(1, side));
    int labelEvery = !dense || pixels >= 20 ? 1 : pixels >= 8 ? 4 : 8;
    html.open("div", "class", "scroll");
    html.open("table", "class", dense ? "heat dense" : "heat", "style", "--cell:" + pixels + "px");
    html.open("thead").open("tr").element("th", "");
    for (int to = 0; to < side; to++) {
      header(html, dense ? "" : "to ", to, labelEvery, blamed, "•");
    }
    html.close().close().open("tbody");
    for (int from = 0; from < side; from++) {
      header(
          html.open("tr"),
          dense ? "" : "from ",
          from,
          labelEvery,
          blamed,
          labels.apply(from * group));
      for (int to = 0; to < side; to++) {
        cell(html, from, to, dense);
      }
      html.close();
    }
    html.close().close().close();
    if (dense) {
      html.open("p", "class", "note");
      for (int quarter = 0; quarter <= 4; quarter++) {
        html.element("span", "", "class", "key", "style", colour(most * quarter / 4));
        html.text(Wording.bytes(most * quarter / 4.0));
      }
      html.text(
          group == 1
              ? ""
              : " a pair, on average over " + group + " by " + group + " " + noun + "s");
      html.close();
    }
  }

  /** A blamed rank that falls between two labels gets the mark. */
  private void header(
      Html html, String prefix, int index, int labelEvery, Set<Integer> blamed, String mark) {
    boolean marked = group == 1 && blamed.contains(index);
    String label =
        index % labelEvery == 0 ? prefix + labels.apply(index * group) : marked ? mark : "";
    html.element("th", label, "class", marked ? "blamed" : "");
  }

  private void cell(Html html, int from, int to, boolean dense) {
    long bytes = cells[from][to];
    if (missing.get(from) && missing.get(to)) {
      html.element(
          "td",
          dense ? "" : "?",
          "class",
          "unknown",
          "title",
          name(from) + " to " + name(to) + ": unknown");
      return;
    }
    html.element(
        "td",
        dense ? "" : Wording.bytes((double) bytes),
        "class",
        bytes > 0.6 * most ? "dark" : "",
        "style",
        colour(bytes),
        "title",
        name(from)
            + " to "
            + name(to)
            + ": "
            + Wording.count(bytes, "byte")
            + (group == 1 ? "" : " a pair"));
  }

  private int size(int index) {
    return Math.min(group, ranks - index * group);
  }

  private String name(int index) {
    int last = Math.min(ranks, (index + 1) * group) - 1;
    return group == 1
        ? noun + " " + labels.apply(index)
        : noun + "s " + labels.apply(index * group) + "-" + labels.apply(last);
  }

  private String colour(long bytes) {
    return bytes == 0
        ? "background:#f5f6f8"
        : "background:hsl(213,62%," + Math.round(90 - 58.0 * bytes / most) + "%)";
  }
}
