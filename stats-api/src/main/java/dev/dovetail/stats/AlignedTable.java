package dev.dovetail.stats;

import java.util.ArrayList;
import java.util.List;

/** Lines of cells, printed with their columns aligned. */
final class AlignedTable {
  // One very long cell must not push every other line off the screen.
  private static final int MAX_PADDED_WIDTH = 60;

  private final List<List<String>> rows = new ArrayList<>();

  void add(String... cells) {
    rows.add(List.of(cells));
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], Math.min(MAX_PADDED_WIDTH, row.get(i).length()));
      }
    }
    StringBuilder out = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        String cell = row.get(i);
        out.append("  ").append(cell);
        out.append(i + 1 < row.size() ? " ".repeat(Math.max(0, widths[i] - cell.length())) : "\n");
      }
    }
    return out.toString();
  }
}
