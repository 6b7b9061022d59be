package dev.dovetail.table.internal.text;

import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.text.Sample.SampleRow;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A sample read under one syntax, with one of its lines taken as the header.
 *
 * @param at the header's index in {@code lines}
 */
record HeaderCandidate(Syntax syntax, List<SampleRow> lines, int at) {
  /** Takes as the header the first line that names all the keys, unless that is only a title. */
  static Optional<HeaderCandidate> withKeys(Syntax syntax, List<SampleRow> lines, KeyColumns keys) {
    HeaderCandidate found = null;
    for (int i = 0; i < lines.size(); i++) {
      SampleRow line = lines.get(i);
      var candidate = new HeaderCandidate(syntax, lines, i);
      if (line.fault() == null
          && line.usedCells() > 0
          && (found == null || candidate.isBetterThan(found))
          && keys.allIn(line.cells())) {
        found = candidate;
      }
    }
    return Optional.ofNullable(found);
  }

  /** Takes as the header the first line that is about as full as the fullest. */
  static Optional<HeaderCandidate> likeliest(Syntax syntax, List<SampleRow> lines) {
    long fullest = lines.stream().mapToLong(SampleRow::filled).max().orElse(0);
    return IntStream.range(0, lines.size())
        .filter(i -> 2 * lines.get(i).filled() > fullest)
        .mapToObj(i -> new HeaderCandidate(syntax, lines, i))
        .findFirst();
  }

  /**
   * Returns whether an earlier line that names the keys is a title that mentions them: this one is
   * wider, has rows of its own width below, and the earlier one has no rows that run on to here.
   */
  private boolean isBetterThan(HeaderCandidate earlier) {
    SampleRow title = earlier.header();
    return header().usedCells() > title.usedCells()
        && !title.cells().get(0).isBlank()
        && (earlier.at == at - 1 || title.usedCells() == 1 || lines.get(at - 1).usedCells() == 0)
        && matchingRows() > 0
        && onlyTitlesAbove();
  }

  SampleRow header() {
    return lines.get(at);
  }

  /** Returns the lines above the header that hold text. */
  List<SampleRow> above() {
    return lines.subList(0, at).stream().filter(line -> line.usedCells() > 0).toList();
  }

  /** Returns the lines below the header that hold text. */
  List<SampleRow> below() {
    return lines.subList(at + 1, lines.size()).stream()
        .filter(line -> line.usedCells() > 0)
        .toList();
  }

  /**
   * Returns whether no line above the header could be a row of the table. A title has fewer cells
   * of text than the header, is a {@code #} comment, or has at most two and an empty row below.
   */
  boolean onlyTitlesAbove() {
    boolean gap = at > 0 && lines.get(at - 1).usedCells() == 0;
    return above().stream()
        .allMatch(
            line ->
                line.filled() < header().filled()
                    || line.cells().get(0).startsWith("#")
                    || (gap && line.filled() <= 2));
  }

  /** Returns how many of the lines below have as many cells as the header. */
  long matchingRows() {
    return below().stream().filter(line -> line.cells().size() == header().cells().size()).count();
  }

  /** Returns whether the header and every row have a space after each delimiter. */
  boolean spacedThroughout() {
    SampleRow header = header();
    List<SampleRow> below = below();
    return header.spaced()
        && header.cells().stream().skip(1).anyMatch(cell -> cell.startsWith(" "))
        && below.stream()
            .allMatch(line -> line.spaced() || line.cells().size() > header.cells().size());
  }

  /** Returns the layout, leaving out a last column that has neither name nor text. */
  TextLayout layout(boolean keepEmpty) {
    int width = header().cells().size();
    List<SampleRow> below = below();
    if (below.size() > 1
        && below.stream().allMatch(line -> line.cells().size() == below.get(0).cells().size())
        && below.stream().allMatch(line -> line.usedCells() <= header().cells().size())) {
      width = Math.max(width, below.get(0).cells().size());
    }
    int named = header().usedCells();
    boolean unused = !keepEmpty && below.stream().allMatch(line -> line.usedCells() <= named);
    return new TextLayout(
        syntax, header().end(), unused ? named : header().cells().size(), width, keepEmpty);
  }
}
