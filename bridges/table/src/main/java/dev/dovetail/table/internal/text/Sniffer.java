package dev.dovetail.table.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.row.Names;
import dev.dovetail.table.internal.row.TableException;
import dev.dovetail.table.internal.text.Sample.SampleRow;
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

  private final TextSource source;
  private final Sample sample;
  private final KeyColumns keys;
  private final TextOptions options;
  private final List<String> delimiters;
  private final int start;

  Sniffer(TextSource source, Sample sample, KeyColumns keys, TextOptions options) {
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
   * Returns the one candidate that fits, if any does.
   *
   * @throws TableException if two fit equally well
   */
  Optional<HeaderCandidate> find() {
    var fitting = new ArrayList<HeaderCandidate>();
    for (String delimiter : delimiters) {
      Syntax syntax = Syntax.of(delimiter, options.quotes());
      Optional<HeaderCandidate> candidate = withKeys(syntax);
      if (options.delimiter() == null && (delimiter.equals(",") || delimiter.equals(";"))) {
        candidate = spacedOr(candidate, syntax);
      }
      candidate.filter(HeaderCandidate::onlyTitlesAbove).ifPresent(fitting::add);
    }
    if (fitting.stream().allMatch(candidate -> candidate.header().cells().size() == 1)) {
      return fitting.stream().findFirst();
    }
    fitting.removeIf(candidate -> candidate.header().cells().size() == 1);
    fitting.sort(Comparator.comparingLong(HeaderCandidate::matchingRows).reversed());
    if (fitting.size() > 1 && fitting.get(0).matchingRows() == fitting.get(1).matchingRows()) {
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
  boolean sawEnough(Optional<HeaderCandidate> found) {
    return sample.whole()
        || found
            .map(candidate -> candidate.below().size() >= 2 || candidate.lines().size() > 100)
            .orElseGet(() -> lines(Syntax.of(delimiters.get(0), options.quotes())).size() > 20);
  }

  /** Explains why {@link #find} found nothing. */
  TableException explainFailure() throws IOException, RowFault {
    List<HeaderCandidate> candidates =
        delimiters.stream()
            .map(delimiter -> Syntax.of(delimiter, options.quotes()))
            .flatMap(
                syntax -> HeaderCandidate.likeliest(syntax, possibleHeaderLines(syntax)).stream())
            .toList();
    if (candidates.isEmpty() && !sample.whole() && start < sample.bytes().length) {
      throw RowFault.tooLong(start);
    }
    if (candidates.isEmpty()) {
      return new TableException(
          source.path()
              + (options.headerLine() > 0
                  ? " has no column names on line " + options.headerLine() + " (--header-line)"
                  : " is empty: it has no header"));
    }
    for (HeaderCandidate candidate : candidates) {
      SampleRow first = candidate.lines().get(0);
      RowFault fault = first.fault();
      if (fault != null && candidates.stream().allMatch(other -> meantAsHeader(first, other))) {
        throw fault;
      }
    }
    HeaderCandidate best =
        candidates.stream()
            .max(Comparator.comparingLong(r -> (r.header().filled() - 1) * (r.matchingRows() + 1)))
            .orElseThrow();
    keys.refuseFolderColumns(best.header().cells(), source.path().toString());
    Optional<HeaderCandidate> lower = withKeys(best.syntax());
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

  /**
   * Returns whether a broken first line, rather than this candidate's header, is the likely one.
   */
  private boolean meantAsHeader(SampleRow broken, HeaderCandidate candidate) {
    String text = Names.loose(broken.cells().get(0));
    return candidate.header().filled() == 1
        || (candidate.at() > 0 && keys.names().stream().map(Names::loose).allMatch(text::contains));
  }

  /** Prefers ", " to "," when the whole sample is written that way. */
  private Optional<HeaderCandidate> spacedOr(Optional<HeaderCandidate> tight, Syntax syntax) {
    Syntax spaced = new Syntax(syntax.delimiter(), true, syntax.quotes());
    if (tight.isPresent()) {
      return tight.get().spacedThroughout() ? withKeys(spaced).or(() -> tight) : tight;
    }
    return withKeys(spaced);
  }

  private Optional<HeaderCandidate> withKeys(Syntax syntax) {
    if (options.headerLine() == 0) {
      return HeaderCandidate.withKeys(syntax, lines(syntax), keys);
    }
    return HeaderCandidate.withKeys(syntax, possibleHeaderLines(syntax), keys)
        .map(candidate -> new HeaderCandidate(syntax, lines(syntax), 0));
  }

  private List<SampleRow> possibleHeaderLines(Syntax syntax) {
    List<SampleRow> lines = lines(syntax);
    return options.headerLine() == 0 ? lines : lines.subList(0, Math.min(1, lines.size()));
  }

  private List<SampleRow> lines(Syntax syntax) {
    return sample.lines(syntax, start);
  }
}
