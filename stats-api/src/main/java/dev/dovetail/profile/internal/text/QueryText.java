package dev.dovetail.profile.internal.text;

import dev.dovetail.profile.internal.trace.MergedOperator;
import dev.dovetail.profile.internal.trace.OperatorData;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.internal.Quantities;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/** A query's operator tree as a table, which the report and the page share. */
public final class QueryText {
  private record Figure(
      String name, ToLongFunction<OperatorData> value, LongFunction<String> words) {}

  private static final List<Figure> FIGURES =
      List.of(
          new Figure("time", OperatorData::nanos, nanos -> Wording.nanos((double) nanos)),
          new Figure("rows", OperatorData::rows, Wording::number),
          new Figure("bytes", OperatorData::bytes, bytes -> Wording.bytes((double) bytes)),
          new Figure("waiting", OperatorData::waitingNanos, nanos -> Wording.nanos((double) nanos)),
          new Figure("spilled", OperatorData::spilledBytes, bytes -> Wording.bytes((double) bytes)),
          new Figure(
              "peak memory", OperatorData::peakBytes, bytes -> Wording.bytes((double) bytes)));

  private QueryText() {}

  /**
   * Returns a header, and a row for each operator's time and for its other figures that are not
   * zero.
   */
  public static List<List<String>> table(MergedOperator root) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("operator", "figure", "least", "median", "worst", "on rank"));
    addRows(rows, root, 0);
    return rows;
  }

  public static String tree(MergedOperator root) {
    return String.join("\n", RunText.aligned(table(root), 2));
  }

  /** Returns how an operator is called, such as {@code shuffle "rows"}. */
  public static String label(String kind, String name) {
    return kind.equals(OperatorData.SPAN)
        ? Wording.printable(name)
        : kind + " \"" + Wording.printable(name) + "\"";
  }

  private static void addRows(List<List<String>> rows, MergedOperator node, int depth) {
    long calls = node.byRank.values().stream().mapToLong(OperatorData::calls).max().orElse(0);
    String label =
        "  ".repeat(depth)
            + label(node.kind, node.name)
            + (calls > 1 ? ", " + Wording.count(calls, "call") : "");
    for (Figure figure : FIGURES) {
      addRow(rows, label, node, figure);
      label = "";
    }
    node.byRank.values().stream()
        .flatMap(data -> data.statistics().names().stream().map(data.statistics()::metric))
        .distinct()
        .forEach(
            metric ->
                addRow(
                    rows,
                    "",
                    node,
                    new Figure(
                        Wording.printable(metric.name()),
                        data -> data.statistics().find(metric.name()).map(Summary::sum).orElse(0L),
                        sum -> Quantities.of(metric.unit(), sum))));
    node.children().forEach(child -> addRows(rows, child, depth + 1));
  }

  private static void addRow(
      List<List<String>> rows, String label, MergedOperator node, Figure figure) {
    long[] values = node.byRank.values().stream().mapToLong(figure.value).sorted().toArray();
    long worst = values[values.length - 1];
    if (worst > 0 || !label.isEmpty()) {
      int rank =
          node.byRank.entrySet().stream()
              .max(Map.Entry.comparingByValue(Comparator.comparingLong(figure.value)))
              .orElseThrow()
              .getKey();
      rows.add(
          List.of(
              label,
              figure.name,
              figure.words.apply(values[0]),
              figure.words.apply(values[(values.length - 1) / 2]),
              figure.words.apply(worst),
              values[0] == worst && values.length > 1 ? "all" : Integer.toString(rank)));
    }
  }
}
