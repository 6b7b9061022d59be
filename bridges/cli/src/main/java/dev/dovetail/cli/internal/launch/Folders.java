package dev.dovetail.cli.internal.launch;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Makes and removes the folders of a run. */
public final class Folders {
  private Folders() {}

  /** Makes sure that the folder which an option names exists and can be written to. */
  public static void requireWritable(String option, Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw new BadInput(option + ": cannot make the folder: " + ErrorText.describe(e), e);
    }
    if (!Files.isWritable(folder)) {
      throw new BadInput(option + ": no permission to write in " + folder);
    }
  }

  /** Removes a tree without following links. Another process may be removing it too. */
  public static void delete(Path tree) throws IOException {
    if (Files.isDirectory(tree, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(tree)) {
        for (Path entry : entries) {
          delete(entry);
        }
      } catch (NoSuchFileException alreadyGone) {
        return;
      }
    }
    Files.deleteIfExists(tree);
  }
}
