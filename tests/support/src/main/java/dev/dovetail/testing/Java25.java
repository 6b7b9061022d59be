package dev.dovetail.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs a test's program on Java 25 or later, whichever JDK runs the build. */
public final class Java25 {
  private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");

  private Java25() {}

  /**
   * Returns the lines of both output streams, after requiring status 0. Skips the test unless the
   * running JDK, {@code JAVA25_HOME} or a JDK installed beside the running one is new enough.
   */
  public static List<String> run(List<String> flags, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(home().resolve("bin/java").toString());
    command.addAll(List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    Path output = Files.createTempFile("dovetail-", ".out");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    // The JVM prints a line for each of these.
    List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
        .forEach(builder.environment()::remove);
    Process process = builder.start();
    try {
      boolean ended = process.waitFor(3, TimeUnit.MINUTES);
      String printed = Files.readString(output);
      assertTrue(ended, () -> "no end in 3 minutes:\n" + printed);
      assertEquals(0, process.exitValue(), printed);
      return printed.lines().toList();
    } finally {
      process.destroyForcibly().waitFor();
      Files.delete(output);
    }
  }

  private static Path home() throws IOException {
    Path running = Path.of(System.getProperty("java.home"));
    Stream<Path> named = Stream.ofNullable(System.getenv("JAVA25_HOME")).map(Path::of);
    try (Stream<Path> beside = Files.list(running.resolve(".."))) {
      Optional<Path> found =
          Stream.concat(Stream.concat(Stream.of(running), named), beside.sorted())
              .filter(Java25::isNewEnough)
              .findFirst();
      assumeTrue(found.isPresent(), "no JDK 25 or later was found: set JAVA25_HOME");
      return found.orElseThrow();
    }
  }

  private static boolean isNewEnough(Path home) {
    Path release = home.resolve("release");
    if (!Files.isReadable(release) || !Files.isExecutable(home.resolve("bin/java"))) {
      return false;
    }
    try {
      Matcher version = VERSION.matcher(Files.readString(release));
      return version.find() && Integer.parseInt(version.group(1)) >= 25;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
