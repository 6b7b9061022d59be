package dev.dovetail.cli.internal.input;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.engine.internal.config.Sizes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads a small text file as editors and spreadsheets save it. */
public final class TextFile {
  private static final int LIMIT_BYTES = 32 << 20;

  private TextFile() {}

  /**
   * Returns every line, blank ones too, so that an index gives a line number. The text may be
   * UTF-8, UTF-16 or Windows-1252, with any line ending.
   *
   * @throws BadInput if the file cannot be read, is binary, or is above 32 MiB
   */
  public static List<String> lines(Path file) {
    if (Files.isDirectory(file)) {
      throw new BadInput(file + " is a folder, not a text file");
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(LIMIT_BYTES + 1);
    } catch (IOException e) {
      throw new BadInput("cannot read " + ErrorText.describe(e), e);
    }
    if (bytes.length > LIMIT_BYTES) {
      throw new BadInput(file + " is larger than the limit of " + Sizes.format(LIMIT_BYTES));
    }
    String text = decode(bytes);
    if (text.indexOf('\0') >= 0) {
      throw new BadInput(file + " is not a text file");
    }
    return (text.startsWith("\uFEFF") ? text.substring(1) : text).lines().toList();
  }

  private static String decode(byte[] bytes) {
    if (bytes.length >= 2) {
      int first = bytes[0] & 0xFF;
      int second = bytes[1] & 0xFF;
      if ((first == 0xFF && second == 0xFE) || (first != 0 && second == 0)) {
        return new String(bytes, UTF_16LE);
      }
      if ((first == 0xFE && second == 0xFF) || (first == 0 && second != 0)) {
        return new String(bytes, UTF_16BE);
      }
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, Charset.forName("windows-1252"));
    }
  }
}
