package dev.dovetail.table.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.dovetail.table.internal.row.TableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a file holds, judged by its content. */
public enum InputFormat {
  TEXT,
  ARROW;

  private record UnsupportedFormat(Pattern head, String what) {
    UnsupportedFormat(String head, String what) {
      this(Pattern.compile(head, Pattern.DOTALL), what);
    }
  }

  private static final int HEAD_BYTES = 512;
  private static final Pattern ARROW_HEAD = Pattern.compile("ARROW1\\x00\\x00|\\xff{4}");
  private static final Pattern ARROW_NAME = Pattern.compile("(?i)\\.(arrows?|feather|ipc)$");

  /** At most a byte-order mark and line ends, as some writers leave for a part with no rows. */
  private static final Pattern EMPTY =
      Pattern.compile("(\\xef\\xbb\\xbf)?[\\r\\n]*|(\\xff\\xfe|\\xfe\\xff)[\\r\\n\\x00]*");

  private static final String UNPACK = "; unpack it first (gzip is the one packing that is read)";

  /** The heads are matched against bytes read as ISO 8859-1. */
  private static final List<UnsupportedFormat> UNSUPPORTED =
      List.of(
          new UnsupportedFormat(
              "PAR[1E][\\x00-\\x08\\x0e-\\x1f]",
              "a Parquet file, which this command does not read; the DuckDB example in tests/duckdb"
                  + " shuffles Parquet, or convert the file to CSV or Arrow IPC"),
          new UnsupportedFormat(
              "PK\\x03\\x04", "a zip archive or a spreadsheet; unpack it, or save it as CSV"),
          new UnsupportedFormat("\\xd0\\xcf\\x11\\xe0", "an Excel workbook; save the sheet as CSV"),
          new UnsupportedFormat("\\x28\\xb5\\x2f\\xfd", "packed with Zstandard" + UNPACK),
          new UnsupportedFormat("BZh[1-9]1AY&SY", "packed with bzip2" + UNPACK),
          new UnsupportedFormat("\\xfd7zXZ", "packed with xz" + UNPACK),
          new UnsupportedFormat("\\x04\\x22\\x4d\\x18", "packed with LZ4" + UNPACK),
          new UnsupportedFormat(
              ".{257}ustar[\\x00 ][0 ]", "a tar archive; unpack it and name the folder"),
          new UnsupportedFormat(
              "SQLite format 3\\x00", "a SQLite database; export the table as CSV"),
          new UnsupportedFormat(
              "FEA1\\x00", "a Feather version 1 file; save it as Arrow IPC (Feather version 2)"),
          new UnsupportedFormat(
              "(\\xef\\xbb\\xbf)?\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:",
              "JSON; convert it to CSV or Arrow IPC"));

  /**
   * Returns the format of a file, or nothing if it is empty. Refuses by name a format that is known
   * and not read.
   */
  static Optional<InputFormat> of(Path file) throws IOException {
    boolean gzip = GzipMembers.isGzip(file);
    String head;
    try (InputStream raw = Files.newInputStream(file);
        InputStream in = gzip ? new GzipMembers(file, raw) : raw) {
      head = new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
    }
    if (head.length() < HEAD_BYTES && EMPTY.matcher(head).matches()) {
      return Optional.empty();
    }
    for (UnsupportedFormat unsupported : UNSUPPORTED) {
      if (unsupported.head().matcher(head).lookingAt()) {
        throw new TableException(file + " is " + unsupported.what());
      }
    }
    boolean arrow =
        ARROW_HEAD.matcher(head).lookingAt()
            || isOldArrowStream(head)
            || (head.contains("\0\0") && ARROW_NAME.matcher(file.toString()).find());
    if (arrow && gzip) {
      throw new TableException(file + " is Arrow IPC inside gzip; unpack it first");
    }
    return Optional.of(arrow ? ARROW : TEXT);
  }

  /**
   * Streams from before Arrow 0.15 have no marker. They begin with the length of a flatbuffer, then
   * the offset of its root table, which leads to a vtable that states its own and the table's size.
   */
  private static boolean isOldArrowStream(String head) {
    ByteBuffer bytes = ByteBuffer.wrap(head.getBytes(ISO_8859_1)).order(ByteOrder.LITTLE_ENDIAN);
    int last = bytes.limit() - Integer.BYTES;
    if (last < Integer.BYTES || bytes.getInt(0) <= 0 || bytes.getInt(0) % 4 != 0) {
      return false;
    }
    long table = Integer.BYTES + (long) bytes.getInt(Integer.BYTES);
    if (table < 2 * Integer.BYTES || table > last) {
      return false;
    }
    long vtable = table - bytes.getInt((int) table);
    return vtable >= 2 * Integer.BYTES
        && vtable <= last
        && isMessageSize(bytes.getShort((int) vtable))
        && isMessageSize(bytes.getShort((int) vtable + Short.BYTES));
  }

  /** A message's table has five small fields at most. */
  private static boolean isMessageSize(short bytes) {
    return bytes >= 8 && bytes <= 64;
  }
}
