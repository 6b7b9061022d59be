package dev.dovetail.table.internal.text;

import dev.dovetail.table.internal.row.Names;
import dev.dovetail.table.internal.row.TableException;
import java.nio.charset.Charset;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The user's options for text files. Null and zero mean that the value is detected.
 *
 * @param delimiter one ASCII character, perhaps followed by a space
 * @param headerLine the line of the column names, from 1
 * @param quotes whether a double quote at the start of a cell opens a quoted cell
 * @param keepEmpty whether empty rows and unnamed empty columns are data
 */
public record TextOptions(
    @Nullable String delimiter,
    @Nullable Charset encoding,
    int headerLine,
    boolean quotes,
    boolean keepEmpty) {

  /** Everything is worked out from the file. */
  public static final TextOptions DETECT = new TextOptions(null, null, 0, true, false);

  /** Reads the value of {@code --delimiter}. */
  public static String parseDelimiter(String text) {
    String delimiter =
        switch (text.toLowerCase(Locale.ROOT)) {
          case "tab", "\\t" -> "\t";
          case "comma" -> ",";
          case "semicolon" -> ";";
          case "bar", "pipe" -> "|";
          case "space" -> " ";
          default -> text;
        };
    boolean spaced = delimiter.length() == 2 && delimiter.endsWith(" ") && !delimiter.isBlank();
    if ((delimiter.length() != 1 && !spaced)
        || delimiter.charAt(0) > 127
        || "\"\r\n\0".indexOf(delimiter.charAt(0)) >= 0) {
      throw new TableException(
          "--delimiter "
              + Names.show(text)
              + " cannot work: give one ASCII character other than a quote or line break, or tab");
    }
    return delimiter;
  }

  /** Reads the value of {@code --encoding}. */
  public static Charset parseEncoding(String name) {
    try {
      return Charset.forName(name.strip());
    } catch (IllegalArgumentException e) {
      throw new TableException(
          "--encoding "
              + Names.show(name)
              + " is unknown; examples are utf-8, utf-16le, windows-1252 and shift_jis",
          e);
    }
  }
}
