package dev.dovetail.table.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells whether a file system is mounted on a folder. */
final class MountPoints {
  private static final Path LINUX_TABLE = Path.of("/proc/self/mounts");

  private MountPoints() {}

  /** Takes the real path of an existing folder. */
  static boolean contains(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent == null || !device(folder).equals(device(parent))) {
      return true;
    }
    // A bind mount may have its parent's device, so only the mount table shows it.
    return Files.isReadable(LINUX_TABLE)
        && new String(Files.readAllBytes(LINUX_TABLE), UTF_8).contains(" " + escaped(folder) + " ");
  }

  private static Object device(Path folder) throws IOException {
    return Files.getAttribute(folder, "unix:dev");
  }

  private static String escaped(Path folder) {
    return folder
        .toString()
        .replace("\\", "\\134")
        .replace(" ", "\\040")
        .replace("\t", "\\011")
        .replace("\n", "\\012");
  }
}
