package dev.dovetail.cli.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** The command line of a rank process: the launcher's own arguments, in a small JVM. */
final class RankJvm {
  static final long HEAP_BYTES = 256 << 20;

  // Arrow's batches and the JDK's own I/O buffers are direct memory outside the budget.
  private static final long OTHER_DIRECT_BYTES = 256 << 20;
  private static final String FOLDER_PROPERTY = "dovetail.launcher.folder";
  private static final String RENDEZVOUS = "--rendezvous";

  private RankJvm() {}

  /** Returns the launcher's private folder if this JVM is one of its ranks. */
  static @Nullable Path launcherFolder() {
    String folder = System.getProperty(FOLDER_PROPERTY);
    return folder == null ? null : Path.of(folder);
  }

  static List<String> command(CommandSpec spec, Path launcherFolder, long budgetBytes)
      throws IOException {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(sharedFlags());
    // Any other collector comes from the user's variables, which the rank inherits.
    if (usesSerialCollector()) {
      words.add("-XX:+UseSerialGC");
    }
    words.add("-Xmx" + HEAP_BYTES);
    long directBytes = Math.min(budgetBytes, Long.MAX_VALUE / 2) + OTHER_DIRECT_BYTES;
    words.add("-XX:MaxDirectMemorySize=" + directBytes);
    words.add("-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"));
    words.add("-D" + FOLDER_PROPERTY + "=" + launcherFolder);
    String archive = System.getProperty("dovetail.class.archive");
    if (archive != null) {
      words.add("-XX:SharedArchiveFile=" + archive);
    }
    Arrays.stream(System.getenv().getOrDefault("DOVETAIL_JAVA_OPTS", "").split("\\s+", -1))
        .filter(flag -> !flag.isEmpty())
        .forEach(words::add);
    words.addAll(List.of("-cp", System.getProperty("java.class.path")));
    words.add(spec.root().userObject().getClass().getName());
    words.addAll(withoutRendezvous(spec.root().commandLine().getParseResult().originalArgs()));
    return words;
  }

  /** The address may hold a password, so it reaches a rank through the environment alone. */
  static List<String> withoutRendezvous(List<String> arguments) {
    List<String> kept = new ArrayList<>();
    boolean optionsEnded = false;
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      optionsEnded |= word.equals("--");
      if (!optionsEnded && word.equals(RENDEZVOUS)) {
        rest.next();
      } else if (optionsEnded || !word.startsWith(RENDEZVOUS + "=")) {
        kept.add(word);
      }
    }
    return kept;
  }

  private static boolean usesSerialCollector() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .anyMatch(collector -> collector.getName().equals("MarkSweepCompact"));
  }

  private static List<String> sharedFlags() throws IOException {
    try (InputStream in =
        Objects.requireNonNull(RankJvm.class.getResourceAsStream("jvm.options"))) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith("-"))
          .toList();
    }
  }
}
