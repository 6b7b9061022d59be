package dev.dovetail.cli.internal.exchange;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.input.TextFile;
import dev.dovetail.engine.internal.config.Sizes;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a matrix as people type it and as spreadsheets save it. Only what starts with a word is
 * skipped (a title, a header, row labels), and the rest must be square, so no cell is lost unseen.
 */
final class MatrixFile {
  private static final String SEPARATORS = "\t;|,";
  private static final Pattern STARTS_AS_NUMBER = Pattern.compile("[-+−(]?\\.?[0-9].*");
  private static final Pattern GROUPED =
      Pattern.compile("[1-9][0-9]{0,2}(([,_' ’])[0-9]{3}(\\2[0-9]{3})*(\\.0+)?|(\\.[0-9]{3}){2,})");
  private static final Pattern SPREADSHEET_ERROR = Pattern.compile("#(N/A|[A-Z/0]+[!?])");
  private static final Pattern AMBIGUOUS = Pattern.compile("[1-9][0-9]{0,2}\\.[0-9]{3}");
  private static final Pattern DECIMAL =
      Pattern.compile("\\+?[0-9]{1,30}([.,][0-9]{1,30})?([eE][-+]?[0-9]{1,2})?");
  private static final Pattern WORD =
      Pattern.compile("\"([^\"]*)\"|((?i)[0-9.]+ (?:[kmgtpe]i?)?b(?=\\s|$)|\\S+)");

  private final Path file;

  private record MatrixRow(int line, List<String> cells) {}

  private MatrixFile(Path file) {
    this.file = file;
  }

  /** Throws {@link BadInput} with the file and line if this is not a square of byte counts. */
  static Matrix read(Path file) {
    return new MatrixFile(file).parse(TextFile.lines(file));
  }

  private Matrix parse(List<String> raw) {
    List<String> lines = raw.stream().map(MatrixFile::normalize).toList();
    // A comma may also group digits, and a title may hold anything: the shape decides.
    List<MatrixRow> likeliest = null;
    for (char separator : (SEPARATORS + " ").toCharArray()) {
      List<MatrixRow> rows = rows(lines, separator);
      if (isSquare(rows)) {
        return matrix(rows);
      }
      if (likeliest == null || numbers(rows) > numbers(likeliest)) {
        likeliest = rows;
      }
    }
    return matrix(likeliest == null ? List.of() : likeliest);
  }

  private static String normalize(String line) {
    int comment = line.startsWith("```") ? 0 : commentStart(line);
    return Normalizer.normalize(
            comment < 0 ? line : line.substring(0, comment), Normalizer.Form.NFKC)
        .replaceAll("[\\p{Cf}\\x1A]", "");
  }

  // A spreadsheet's "#DIV/0!" or "#N/A" is a bad cell, not a comment.
  private static int commentStart(String line) {
    return SPREADSHEET_ERROR.matcher(line).find() ? -1 : line.indexOf('#');
  }

  private static List<MatrixRow> rows(List<String> lines, char separator) {
    List<MatrixRow> rows = new ArrayList<>();
    for (int index = 0; index < lines.size(); index++) {
      List<String> cells = cells(lines.get(index), separator);
      while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
        cells.remove(cells.size() - 1);
      }
      boolean heading = rows.isEmpty() && cells.stream().noneMatch(MatrixFile::startsAsNumber);
      if (!cells.isEmpty() && !heading) {
        rows.add(new MatrixRow(index + 1, cells));
      }
    }
    // A title may hold a number, such as a year.
    while (rows.size() > 1 && isTitle(rows.get(0), rows.get(rows.size() - 1))) {
      rows.remove(0);
    }
    while (!rows.isEmpty() && rows.stream().allMatch(MatrixFile::hasLabel)) {
      rows.forEach(row -> row.cells().remove(0));
    }
    return rows;
  }

  private static boolean isTitle(MatrixRow row, MatrixRow last) {
    String first = row.cells().get(0);
    boolean dataWithABadCell =
        row.cells().size() == last.cells().size()
            && row.cells().stream().skip(1).allMatch(MatrixFile::startsAsNumber);
    return !first.isEmpty() && !startsAsNumber(first) && !hasLabel(last) && !dataWithABadCell;
  }

  private static boolean hasLabel(MatrixRow row) {
    return row.cells().size() > 1 && !startsAsNumber(row.cells().get(0));
  }

  private static List<String> cells(String line, char separator) {
    List<String> cells = new ArrayList<>();
    if (separator == ' ') {
      for (Matcher word = WORD.matcher(line); word.find(); ) {
        cells.add(word.group(word.group(1) != null ? 1 : 2).strip());
      }
      return cells;
    }
    StringBuilder cell = new StringBuilder();
    boolean quoted = false;
    for (char letter : (line + separator).toCharArray()) {
      if (letter == '"') {
        quoted = !quoted;
      } else if (letter == separator && !quoted) {
        cells.add(cell.toString().strip());
        cell.setLength(0);
      } else {
        cell.append(letter);
      }
    }
    if (quoted) {
      cells.add('"' + cell.substring(0, cell.length() - 1));
    }
    return cells;
  }

  private static boolean startsAsNumber(String cell) {
    return STARTS_AS_NUMBER.matcher(cell).matches();
  }

  private static boolean isSquare(List<MatrixRow> rows) {
    // "1,024" alone on a line is one number, but "100 200" is more likely half of a matrix.
    return !rows.isEmpty()
        && rows.stream().allMatch(row -> row.cells().size() == rows.size())
        && (rows.size() > 1 || !rows.get(0).cells().get(0).matches(".*[0-9] [0-9].*"));
  }

  private static long numbers(List<MatrixRow> rows) {
    return rows.stream()
        .flatMap(row -> row.cells().stream())
        .filter(MatrixFile::startsAsNumber)
        .count();
  }

  private Matrix matrix(List<MatrixRow> rows) {
    if (rows.isEmpty()) {
      throw new BadInput(file + " has no byte counts: a matrix is N lines of N numbers");
    }
    int width = rows.get(0).cells().size();
    long[][] cells = new long[rows.size()][];
    for (int sender = 0; sender < cells.length; sender++) {
      MatrixRow row = rows.get(sender);
      cells[sender] = row.cells().stream().mapToLong(cell -> bytes(row, cell)).toArray();
      if (cells[sender].length != width) {
        throw at(
            row,
            "%d byte counts, but line %d has %d"
                .formatted(cells[sender].length, rows.get(0).line(), width));
      }
    }
    if (width != cells.length) {
      throw new BadInput(
          "%s has %d lines of %d byte counts, but a matrix is N lines of N, with no rank numbers or totals"
              .formatted(file, cells.length, width));
    }
    return new Matrix(cells);
  }

  private long bytes(MatrixRow row, String cell) {
    if (cell.isEmpty()) {
      throw at(row, "a cell is empty; write 0 where nothing is sent");
    }
    if (AMBIGUOUS.matcher(cell).matches()) {
      throw at(row, "\"" + cell + "\" could be a fraction or thousands; write it without the dot");
    }
    String plain =
        GROUPED.matcher(cell).matches()
            ? cell.replaceFirst("(?<=[,_' ’][0-9]{3})\\.0+$", "").replaceAll("[^0-9]", "")
            : cell;
    try {
      if (DECIMAL.matcher(plain).matches()) {
        return new BigDecimal(plain.replace(',', '.')).longValueExact();
      }
      if (plain.matches("(?i)[0-9.]+ ?[kmgtpe]?i?b?")) {
        return Sizes.parse(plain);
      }
    } catch (ArithmeticException e) {
      throw at(row, "\"" + cell + "\" is not a whole number of bytes below 8EiB");
    } catch (IllegalArgumentException e) {
      throw at(row, ErrorText.describe(e));
    }
    String shown = cell.length() > 40 ? cell.substring(0, 40) + "..." : cell;
    throw at(row, "\"" + shown + "\" is not a byte count like 0, 4096 or 64KiB");
  }

  private BadInput at(MatrixRow row, String problem) {
    return new BadInput(file + ", line " + row.line() + ": " + problem);
  }
}
