package dev.dovetail.tests.integration;

import dev.dovetail.testing.Needs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A process to start from the test class path, with no Maven build: the command, or any other. */
public final class Command {
  private static final String JVM_OPTIONS =
      "bridges/cli/src/main/resources/dev/dovetail/cli/internal/job/jvm.options";

  private final Path folder;
  private final List<String> words;
  private final Map<String, String> variables = new HashMap<>();

  private Command(Path folder, List<String> words) {
    this.folder = folder;
    this.words = words;
  }

  /** The {@code dovetail} command, with {@code folder} as its working folder. */
  public static Command dovetail(Path folder, Object... arguments) {
    return of(folder, dovetailWords(), Arrays.asList(arguments));
  }

  /** Any program. A list among the words is spliced in. */
  public static Command of(Path folder, Object... words) {
    return new Command(folder, flatten(Arrays.asList(words)).toList());
  }

  /** The words that start {@code dovetail}, for use inside another command. */
  public static List<String> dovetailWords() {
    return List.of(
        java(),
        "@" + Needs.root().resolve(JVM_OPTIONS),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-cp",
        System.getProperty("java.class.path"),
        "dev.dovetail.cli.Main");
  }

  /** The words that start a main class with the whole test class path. */
  public static List<String> javaWords(Class<?> main) {
    return javaWords(main, System.getProperty("java.class.path"));
  }

  /** The words that start a main class with the given class path. */
  public static List<String> javaWords(Class<?> main, String classPath) {
    return List.of(
        java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath, main.getName());
  }

  public Command with(String variable, Object value) {
    variables.put(variable, value.toString());
    return this;
  }

  public Running start() throws IOException {
    Path own = Files.createTempDirectory("dovetail-test-");
    Path temporary = Files.createDirectory(own.resolve("tmp"));
    List<String> whole = new ArrayList<>(words);
    if (whole.get(0).equals(java())) {
      whole.add(1, "-Djava.io.tmpdir=" + temporary);
    }
    // An ignored signal is inherited, and a script's background jobs ignore SIGINT.
    whole.addAll(0, List.of("env", "--default-signal", "--"));
    ProcessBuilder builder =
        new ProcessBuilder(whole)
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(own.resolve("stdout").toFile())
            .redirectError(own.resolve("stderr").toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("DOVETAIL_"));
    builder.environment().put("DOVETAIL_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    builder.environment().putAll(variables);
    return new Running(builder.start(), own);
  }

  /** Starts the process and waits for its end. */
  public Ended run() throws IOException, InterruptedException {
    try (Running running = start()) {
      return new Ended(running.awaitExit(), running.stdout(), running.stderr());
    }
  }

  /** What a process left. */
  public record Ended(int status, String stdout, String stderr) {}

  private static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  private static Stream<String> flatten(List<?> words) {
    return words.stream()
        .flatMap(word -> word instanceof List<?> list ? flatten(list) : Stream.of(word.toString()));
  }
}
