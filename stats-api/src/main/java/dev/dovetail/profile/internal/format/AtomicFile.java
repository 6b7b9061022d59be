package dev.dovetail.profile.internal.format;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file so that a reader sees all of it or none, and makes its folder if need be. */
public final class AtomicFile {
  /** Writes a text that may be too large to hold. */
  public interface Text {
    void writeTo(Writer out) throws IOException;
  }

  private interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private AtomicFile() {}

  public static void write(Path file, Text text) throws IOException {
    replace(
        file,
        out -> {
          try (Writer writer =
              new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8))) {
            text.writeTo(writer);
          }
        });
  }

  public static void write(Path file, String text) throws IOException {
    write(file, text.getBytes(StandardCharsets.UTF_8));
  }

  public static void write(Path file, byte[] bytes) throws IOException {
    replace(file, out -> out.write(bytes));
  }

  private static void replace(Path file, Content content) throws IOException {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(file)) {
      throw new IOException(file + " is a folder, not a file");
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      // Renaming over a pipe or a device would replace it instead of feeding it.
      try (OutputStream out = Files.newOutputStream(file)) {
        content.writeTo(out);
      }
      return;
    }
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    // A symbolic link may lead to another file system, which an atomic move cannot reach.
    Path target = Files.exists(file) ? file.toRealPath() : file;
    // Not createTempFile, whose owner-only permissions the result would keep.
    Path draft =
        target.resolveSibling(
            ".dovetail-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      try (OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
        content.writeTo(out);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
