package dev.dovetail.table.internal.output;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/**
 * One run's output to a folder that cannot be renamed, such as a mount point. Ranks write to a
 * hidden folder inside it, and the files are moved one by one:
 *
 * <ol>
 *   <li>The earlier files move to {@code .replaced}, the lowest name first.
 *   <li>{@code .partial} is renamed to {@code .complete}. {@link #cleanUp} undoes a commit that
 *       ended before this, and finishes one that ended after it.
 *   <li>The new files move into place, the lowest name last.
 * </ol>
 *
 * So whenever {@code part-00000} is there, all parts of its run are, and none of another.
 */
final class InPlaceOutput {
  private final Path target;
  private final Path staging;
  private final Path replaced;
  private final Path complete;

  InPlaceOutput(Path target, String runId) {
    this.target = target;
    this.staging = target.resolve(".dovetail-" + runId + ".partial");
    this.replaced = target.resolve(".dovetail-" + runId + ".replaced");
    this.complete = target.resolve(".dovetail-" + runId + ".complete");
  }

  /** Returns what a commit replaces: not hidden entries, nor the file system's own folder. */
  static List<Path> contents(Path target) throws IOException {
    return FlatFolders.entries(target).stream()
        .filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."))
        .filter(entry -> !entry.endsWith("lost+found"))
        .toList();
  }

  Path staging() {
    return staging;
  }

  void commit() throws IOException {
    try {
      Files.createDirectory(replaced);
      for (Path file : contents(target)) {
        Files.move(file, replaced.resolve(file.getFileName()), ATOMIC_MOVE);
      }
      Files.move(staging, complete, ATOMIC_MOVE);
    } finally {
      cleanUp();
    }
  }

  void cleanUp() throws IOException {
    if (Files.isDirectory(complete)) {
      FlatFolders.delete(replaced);
      moveIntoPlace(complete);
    } else {
      moveIntoPlace(replaced);
    }
    FlatFolders.delete(staging);
  }

  private void moveIntoPlace(Path folder) throws IOException {
    while (Files.isDirectory(folder)) {
      try {
        List<Path> files = FlatFolders.entries(folder);
        for (int i = files.size() - 1; i >= 0; i--) {
          Files.move(files.get(i), target.resolve(files.get(i).getFileName()), ATOMIC_MOVE);
        }
        Files.deleteIfExists(folder);
      } catch (NoSuchFileException e) {
        // Another process of the run is moving the same files, so list what is left.
      }
    }
  }
}
