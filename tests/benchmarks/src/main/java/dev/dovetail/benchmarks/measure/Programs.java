package dev.dovetail.benchmarks.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs other programs from the project's root. */
public final class Programs {
  private Programs() {}

  /** Runs a command, which must succeed, and returns what it printed. */
  public static String output(List<String> command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IOException(command + " failed: " + output);
      }
      return output;
    } finally {
      process.destroy();
    }
  }

  /** Returns whether this process is a rank that {@link #ranks} has started. */
  public static boolean isRank() {
    return System.getenv("DOVETAIL_RANK") != null;
  }

  /** Runs a main class as several ranks, whose output is shown as it comes. */
  public static void ranks(int count, List<String> jvmFlags, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    ranks(List.of("-n", "" + count), jvmFlags, main, arguments);
  }

  /** The same, with the options of {@code dovetail run}. */
  public static void ranks(
      List<String> options, List<String> jvmFlags, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("./dovetail", "run"));
    command.addAll(options);
    command.add("--");
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmFlags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new IOException(main.getSimpleName() + " failed");
    }
  }
}
