package dev.dovetail.cli.internal.shuffle;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.table.internal.text.TextOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that set how a text file is read. */
final class TextFlags {
  @Option(
      names = "--delimiter",
      paramLabel = "C",
      description = "What separates the cells: a character, or tab (default: worked out).")
  private @Nullable String delimiter;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The text's encoding (default: UTF-8, UTF-16 or Windows-1252, worked out).")
  private @Nullable String encoding;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The line of the column names (default: the first that names the keys).")
  private @Nullable Integer headerLine;

  @Option(names = "--no-quotes", description = "Read double quotes as text.")
  private boolean noQuotes;

  @Option(names = "--keep-empty", description = "Keep empty rows and unnamed empty columns.")
  private boolean keepEmpty;

  TextOptions options() {
    if (headerLine != null && headerLine < 1) {
      throw new BadInput("--header-line must be 1 or more, not " + headerLine);
    }
    return new TextOptions(
        delimiter == null ? null : TextOptions.parseDelimiter(delimiter),
        encoding == null ? null : TextOptions.parseEncoding(encoding),
        headerLine == null ? 0 : headerLine,
        !noQuotes,
        keepEmpty);
  }

  /** Refuses these options for an input that they would not affect. */
  void requireNone(String input) {
    if (!options().equals(TextOptions.DETECT)) {
      throw new BadInput(
          "--delimiter, --encoding, --header-line, --no-quotes and --keep-empty are for text"
              + " files, but the input is "
              + input);
    }
  }
}
