package dev.dovetail.table.internal.output;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lists and deletes folders that hold only files. */
final class FlatFolders {
  private FlatFolders() {}

  /** Returns the entries by name. */
  static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }

  /** Tries again if a rank that is still ending adds a file meanwhile. */
  static void delete(Path folder) throws IOException {
    for (int attempt = 1; Files.isDirectory(folder); attempt++) {
      try {
        for (Path file : entries(folder)) {
          Files.deleteIfExists(file);
        }
        Files.deleteIfExists(folder);
      } catch (DirectoryNotEmptyException | NoSuchFileException e) {
        if (attempt == 20) {
          throw e;
        }
      }
    }
  }
}
