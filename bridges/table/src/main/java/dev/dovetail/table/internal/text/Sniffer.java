package dev.dovetail.table.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.row.Names;
import dev.dovetail.table.internal.row.TableException;
import dev.dovetail.table.internal.text.Sample.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Works out a file's delimiter and header. The keys are the evidence: the header is a line that
 * names them all, and the delimiter is one under which it does.
 */
final class Sniffer {
  private static final Pattern EXCEL_HINT =
      Pattern.compile("\"?sep=([,;|:\\t])\"?[,;|\\t]*[\\r\\n]+", Pattern.CASE_INSENSITIVE);

  private final Source source;
  private final Sample sample;
  private final KeyColumns keys;
  private final TextOptions options;
  private final List<String> delimiters;
  private final int start;

  Sniffer(Source source, Sample sample, KeyColumns keys, TextOptions options) {
    this.source = source;
    this.sample = sample;
    this.keys = keys;
    this.options = options;
    int first = sample.textStart();
    int second = sample.nextLine(first);
    var hint =
        EXCEL_HINT.matcher(
            new String(sample.bytes(), first, Math.min(second - first, 400), ISO_8859_1));
    boolean hinted = hint.matches();
    String name = source.path().toString().toLowerCase(Locale.ROOT);
    if (options.delimiter() != null) {
      delimiters = List.of(options.delimiter());
    } else if (hinted) {
      delimiters = List.of(hint.group(1));
    } else if (name.endsWith(".tsv") || name.endsWith(".tsv.gz")) {
      delimiters = List.of("\t", ",", ";", "|");
    } else {
      delimiters = List.of(",", ";", "\t", "|");
    }
    int offset = hinted && options.headerLine() == 0 ? second : first;
    for (int line = 1; line < options.headerLine() && offset < sample.bytes().length; line++) {
      offset = sample.nextLine(offset);
    }
    start = offset;
  }

  /**
   * Returns the one reading that fits, if any does.
   *
   * @throws TableException if two fit equally well
   */
  Optional<Reading> find() {
    var fitting = new ArrayList<Reading>();
    for (String delimiter : delimiters) {
      Syntax syntax = Syntax.of(delimiter, options.quotes());
      Optional<Reading> reading = withKeys(syntax);
      if (options.delimiter() == null && (delimiter.equals(",") || delimiter.equals(";"))) {
        reading = spacedOr(reading, syntax);
      }
      reading.filter(Reading::onlyTitlesAbove).ifPresent(fitting::add);
    }
    if (fitting.stream().allMatch(reading -> reading.header().cells().size() == 1)) {
      return fitting.stream().findFirst();
    }
    fitting.removeIf(reading -> reading.header().cells().size() == 1);
    fitting.sort(Comparator.comparingLong(Reading::agreeing).reversed());
    if (fitting.size() > 1 && fitting.get(0).agreeing() == fitting.get(1).agreeing()) {
      throw new TableException(
          "%s can be read with two delimiters; pass --delimiter %s or --delimiter %s"
              .formatted(
                  source.path(),
                  fitting.get(0).syntax().flagValue(),
                  fitting.get(1).syntax().flagValue()));
    }
    return Optional.of(fitting.get(0));
  }

  /** Returns whether the sample holds enough rows that more of the file would not help. */
  boolean sawEnough(Optional<Reading> found) {
    return sample.whole()
        || found
            .map(reading -> reading.below().size() >= 2 || reading.lines().size() > 100)
            .orElseGet(() -> lines(Syntax.of(delimiters.get(0), options.quotes())).size() > 20);
  }

  /** Explains why {@link #find} found nothing. */
  TableException refusal() throws IOException, RowFault {
    List<Reading> readings =
        delimiters.stream()
            .map(delimiter -> Syntax.of(delimiter, options.quotes()))
            .flatMap(syntax -> Reading.likeliest(syntax, headerCandidates(syntax)).stream())
            .toList();
    if (readings.isEmpty() && !sample.whole() && start < sample.bytes().length) {
      throw RowFault.tooLong(start);
    }
    if (readings.isEmpty()) {
      return new TableException(
          source.path()
              + (options.headerLine() > 0
                  ? " has no column names on line " + options.headerLine() + " (--header-line)"
                  : " is empty: it has no header"));
    }
    for (Reading reading : readings) {
      Line first = reading.lines().get(0);
      RowFault fault = first.fault();
      if (fault != null && readings.stream().allMatch(other -> meantAsHeader(first, other))) {
        throw fault;
      }
    }
    Reading best =
        readings.stream()
            .max(Comparator.comparingLong(r -> (r.header().filled() - 1) * (r.agreeing() + 1)))
            .orElseThrow();
    keys.refuseFolderColumns(best.header().cells(), source.path().toString());
    Optional<Reading> lower = withKeys(best.syntax());
    if (keys.allIn(best.header().cells()) && lower.isPresent()) {
      long line = source.lineAt(lower.get().header().start());
      return new TableException(
          "%s: the lines above line %d may be titles or rows; if line %d is the header, pass --header-line %d"
              .formatted(source.path(), line, line, line));
    }
    String hint = "";
    if (lower.isPresent()) {
      long line = source.lineAt(lower.get().header().start());
      hint = "; if line " + line + " is the header, pass --header-line " + line;
    } else if (best.header().cells().size() == 1) {
      hint = "; if that is several columns, pass --delimiter";
    }
    return new TableException(
        keys.missingFrom(best.header().cells(), source.path().toString()) + hint);
  }

  /** Returns whether a broken first line, rather than this reading's header, is the likely one. */
  private boolean meantAsHeader(Line broken, Reading reading) {
    String text = Names.loose(broken.cells().get(0));
    return reading.header().filled() == 1
        || (reading.at() > 0 && keys.names().stream().map(Names::loose).allMatch(text::contains));
  }

  /** Prefers ", " to "," when the whole sample is written that way. */
  private Optional<Reading> spacedOr(Optional<Reading> tight, Syntax syntax) {
    Syntax spaced = new Syntax(syntax.delimiter(), true, syntax.quotes());
    if (tight.isPresent()) {
      return tight.get().spacedThroughout() ? withKeys(spaced).or(() -> tight) : tight;
    }
    return withKeys(spaced);
  }

  private Optional<Reading> withKeys(Syntax syntax) {
    if (options.headerLine() == 0) {
      return Reading.withKeys(syntax, lines(syntax), keys);
    }
    return Reading.withKeys(syntax, headerCandidates(syntax), keys)
        .map(reading -> new Reading(syntax, lines(syntax), 0));
  }

  private List<Line> headerCandidates(Syntax syntax) {
    List<Line> lines = lines(syntax);
    return options.headerLine() == 0 ? lines : lines.subList(0, Math.min(1, lines.size()));
  }

  private List<Line> lines(Syntax syntax) {
    return sample.lines(syntax, start);
  }
}
