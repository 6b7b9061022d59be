package dev.dovetail.table.internal.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.table.internal.input.GzipMembers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A text file seen as bytes that agree with ASCII: unpacked, and turned into UTF-8 unless it is
 * that or Windows-1252. All offsets in this package count these bytes.
 *
 * @param charset what a byte-order mark, the user or the pattern of zero bytes says, if anything
 */
record TextSource(Path path, long size, boolean gzip, @Nullable Charset charset) {
  private static final int HEAD_BYTES = 256;

  /** A byte-order mark overrides the user's option, which may be meant for another of the files. */
  static TextSource of(Path path, @Nullable Charset stated) throws IOException {
    long size = Files.size(path);
    boolean gzip = GzipMembers.isGzip(path);
    byte[] head;
    try (InputStream in = new TextSource(path, size, gzip, null).open()) {
      head = in.readNBytes(HEAD_BYTES);
    }
    Charset charset = byteOrderMark(head);
    if (charset == null) {
      charset = stated != null ? stated : unmarkedUtf16(head);
    }
    return new TextSource(path, size, gzip, charset);
  }

  /** Returns whether offsets are those of the file on disk, so reading can begin anywhere. */
  boolean seekable() {
    return !gzip && !transcoded();
  }

  /** Returns the encoding of the bytes that {@link #open} gives. */
  Encoding encoding() {
    if (charset == null) {
      return Encoding.UNDECIDED;
    }
    return charset.equals(Encoding.WINDOWS) ? Encoding.WINDOWS_1252 : Encoding.UTF_8;
  }

  InputStream open() throws IOException {
    return decode(Files.newInputStream(path));
  }

  /** Wraps the file's own bytes, and takes ownership of them. */
  InputStream decode(InputStream file) {
    InputStream in = gzip ? new GzipMembers(path, file) : file;
    return charset != null && transcoded() ? new Utf8Stream(in, charset) : in;
  }

  /** Returns the line, from 1, that holds an offset. It reads the file up to there. */
  long lineAt(long offset) throws IOException {
    long line = 1;
    byte previous = 0;
    byte[] block = new byte[64 << 10];
    try (InputStream in = open()) {
      for (long left = offset; left > 0; ) {
        int got = in.read(block, 0, (int) Math.min(block.length, left));
        if (got < 0) {
          break;
        }
        for (int i = 0; i < got; i++) {
          line += block[i] == '\r' || (block[i] == '\n' && previous != '\r') ? 1 : 0;
          previous = block[i];
        }
        left -= got;
      }
    } catch (CharacterCodingException e) {
      return line;
    }
    return line;
  }

  private boolean transcoded() {
    return charset != null && !charset.equals(UTF_8) && !charset.equals(Encoding.WINDOWS);
  }

  private static @Nullable Charset byteOrderMark(byte[] head) throws IOException {
    String name =
        BOMInputStream.builder()
            .setByteArray(head)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get()
            .getBOMCharsetName();
    return name == null ? null : Charset.forName(name);
  }

  /** In UTF-16, the delimiters and Latin letters of a header put zeros in every other byte. */
  private static @Nullable Charset unmarkedUtf16(byte[] head) {
    int[] zeros = new int[2];
    for (int i = 0; i < head.length; i++) {
      zeros[i & 1] += head[i] == 0 ? 1 : 0;
    }
    int more = Math.max(zeros[0], zeros[1]);
    if (8 * more <= head.length || 8 * Math.min(zeros[0], zeros[1]) > more) {
      return null;
    }
    return zeros[1] == more ? UTF_16LE : UTF_16BE;
  }
}
