package dev.dovetail.cli.internal.launch;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds programs, starts them in process groups of their own, and says how they ended. */
public final class Programs {
  private static final int SIGNAL_STATUS = 128;
  private static final int LAST_SIGNAL = 64;

  private Programs() {}

  /** Returns whether a name or path leads to an executable file. */
  public static boolean exists(String program) {
    if (program.contains("/")) {
      return executable(Path.of(program));
    }
    String[] folders = System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1);
    return Arrays.stream(folders).anyMatch(folder -> executable(Path.of(folder, program)));
  }

  /** Returns whether {@link #inOwnGroup} works on this machine. */
  public static boolean canMakeGroups() {
    return exists("setsid");
  }

  /** Changes a command so that its process leads a new process group, where that can be done. */
  public static List<String> inOwnGroup(List<String> command) {
    List<String> whole = new ArrayList<>(canMakeGroups() ? List.of("setsid", "--") : List.of());
    whole.addAll(command);
    return whole;
  }

  /** Describes an exit status, as text to follow the process's name. */
  public static String describeExit(int status) {
    return status > SIGNAL_STATUS && status <= SIGNAL_STATUS + LAST_SIGNAL
        ? "was ended by signal " + (status - SIGNAL_STATUS)
        : "exited with status " + status;
  }

  private static boolean executable(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }
}
